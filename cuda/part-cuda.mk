heterogeneous_USES := openmp
streams_USES := graphs
dynamic_parallelism_NVCCFLAGS := -rdc=true
COUNTED += barrier divergence halton coalescing memory_spaces roofline
dynamic_parallelism_SANITIZERS := memcheck  # the other tools cannot follow a launch from a kernel
