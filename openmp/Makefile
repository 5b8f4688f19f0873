ROOT := ..
LESSONS := hello environment race reduction sharing sections barrier memory_order schedule loops \
           tasks fibonacci stencil float_sum scaling allocation affinity false_sharing cache branch \
           matmul offload

allocation_FLAGS := -pthread -ldl
matmul_USES := openblas native
matmul_FLAGS := -ffp-contract=fast

# Which directives of `offload` go to the GPU: openmp, openacc or none.
OFFLOAD ?= $(if $(GPU_ARCH),openmp,none)
offload_FLAGS = $(if $(CHECK),,$(shell sh $(ROOT)/scripts/offload-flags '$(CC)' '$(OFFLOAD)'))

include $(ROOT)/common/rules.mk
