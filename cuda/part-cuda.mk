heterogeneous_USES := openmp
streams_USES := graphs
dynamic_parallelism_NVCCFLAGS := -rdc=true
COUNTED += barrier atomics divergence halton coalescing memory_spaces roofline
