# Chooses the back end and the compilers. ROOT is the relative path to the top of the project:
# make cannot hold a path with a space in it, so no absolute one appears in any rule.

NVCC ?= nvcc
PYTHON ?= python3
CFLAGS ?= -O2
CXXFLAGS ?= $(CFLAGS)
NVCCFLAGS ?= -O3
export CC CXX NVCC PYTHON

ifeq ($(CHECK),1)
override BACKEND := cpu
else
override CHECK :=
endif

# The device is asked once, and sub-makes are told. Its answer is empty where there is none to use.
ifneq ($(BACKEND),cpu)
ifeq ($(origin DEVICE_ARCH),undefined)
DEVICE_ARCH := $(shell NVCC='$(NVCC)' sh $(ROOT)/scripts/probe arch 2>/dev/null)
export DEVICE_ARCH
endif
endif
BACKEND ?= $(if $(DEVICE_ARCH),gpu,cpu)
ifeq ($(filter gpu cpu,$(BACKEND)),)
$(error BACKEND is '$(BACKEND)', but it must be gpu or cpu)
endif
export BACKEND

# Some systems export an ARCH of their own, such as x86_64.
ifeq ($(origin ARCH),environment)
ARCH := $(filter sm_%,$(ARCH))
endif
ifneq ($(filter-out sm_% all-major,$(ARCH)),)
$(error ARCH is '$(ARCH)', but it must look like sm_80)
endif
GPU_ARCH := $(if $(filter gpu,$(BACKEND)),$(or $(ARCH),$(DEVICE_ARCH),all-major))
