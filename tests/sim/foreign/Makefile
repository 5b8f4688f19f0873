# A Makefile as CUDA projects write them, with no word of the simulator.
NVCC ?= nvcc
NVCCFLAGS = -O2 -g -lineinfo -std=c++14 -rdc=true -Iinclude -DSLOPE=3 -Xcompiler -Wall,-fPIC \
    -gencode arch=compute_75,code=sm_75 -gencode=arch=compute_80,code=compute_80

saxpy: main.o kernels.o line.o libtotal.a
	$(NVCC) -arch=sm_75 -rdc=true main.o kernels.o line.o -L. -ltotal -lcudart -lm -o $@

%.o: %.cu include/saxpy.h
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

main.o: main.cpp include/saxpy.h
	$(NVCC) -I include -c main.cpp

libtotal.a: total.c
	$(NVCC) -c total.c
	$(AR) rcs $@ total.o
