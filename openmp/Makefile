ROOT := ..
LESSONS := hello environment race reduction sharing sections barrier memory_order schedule loops \
           tasks fibonacci stencil float_sum scaling allocation affinity false_sharing cache branch \
           matmul offload

matmul_USES := openblas native

include $(ROOT)/common/rules.mk
