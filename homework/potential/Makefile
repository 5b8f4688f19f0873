ROOT := ../..
LESSONS := omp_nested omp_flat thrust_flat thrust_nested omp_simd cuda_tiled mpi
THRUST := thrust_flat thrust_nested
OWN_RUN := 1

omp_simd_FLAGS := -fno-math-errno
cuda_tiled_USES := openmp
cuda_tiled_NVCCFLAGS := -ftz=true
mpi_USES := mpi
mpi_FLAGS := -fno-math-errno

include $(ROOT)/common/rules.mk

# Every form on the same points, in one table.
run: $(LESSONS)
	@$(PYTHON) compare.py $(LESSONS:%=bin/%) -- $(ARGS)
