ROOT := ../..
LESSONS := omp_nested omp_flat thrust_flat thrust_nested omp_simd cuda_tiled mpi
THRUST := thrust_flat thrust_nested

include $(ROOT)/common/rules.mk
