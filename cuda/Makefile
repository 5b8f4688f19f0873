ROOT := ..
LESSONS := device_query vector_add indexing errors unified_memory barrier atomics warp groups \
           divergence halton \
           coalescing transpose memory_spaces occupancy roofline texture \
           reduce scan compact histogram softmax row_sort matmul tensor_cores \
           streams heterogeneous dynamic_parallelism \
           blas fft sparse image_filter \
           fractal fluid molecules raytrace opengl

vector_add_USES := openmp
COUNTED := vector_add
-include $(wildcard part-*.mk)

include $(ROOT)/common/rules.mk
