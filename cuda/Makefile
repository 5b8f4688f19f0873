ROOT := ..
EXAMPLE := first
LESSONS := vector_add device_query indexing errors unified_memory barrier atomics warp groups \
           divergence halton \
           coalescing transpose memory_spaces occupancy roofline texture \
           reduce scan compact histogram softmax row_sort matmul tensor_cores \
           stencil merge radix_sort bfs wavefront \
           streams heterogeneous dynamic_parallelism \
           blas fft sparse image_filter \
           fractal fluid molecules raytrace opengl \
           layernorm attention gpt2

COUNTED := vector_add barrier divergence halton coalescing transpose memory_spaces roofline \
           reduce scan compact histogram softmax row_sort matmul sparse image_filter \
           stencil merge radix_sort bfs wavefront \
           layernorm attention

vector_add_USES := openmp
transpose_USES := ptx
reduce_USES := cub
scan_USES := cub
histogram_USES := cub
row_sort_USES := cub
matmul_USES := ptx nvcc cublas cublaslt openblas
tensor_cores_USES := ptx fetched_nvcc cublas cublaslt
merge_USES := cub
radix_sort_USES := cub
bfs_USES := openmp
attention_USES := ptx fetched_nvcc
streams_USES := graphs
heterogeneous_USES := openmp
blas_USES := cublas simulated_cublas curand
fft_USES := cufft fftw openmp
sparse_USES := cusparse
image_filter_USES := npp png
fractal_USES := openmp native png
fluid_USES := openmp native png
molecules_USES := openmp native png opencl
raytrace_USES := openmp native png
opengl_USES := egl png
gpt2_USES := openmp native

# A CPU would take minutes over these at a size that fills a GPU.
matmul_PROFILEFLAGS := --sample-only
tensor_cores_PROFILEFLAGS := --sample-only

# Its host code does little, and to optimise that would only lengthen a long build.
tensor_cores_PTXFLAGS := -Xcompiler -O0

dynamic_parallelism_NVCCFLAGS := -rdc=true
dynamic_parallelism_SANITIZERS := memcheck  # the other tools cannot follow a launch from a kernel

# These let the host's compiler put comparisons and square roots in vector lanes. A loop that
# clang still cannot vectorise is no fault.
IN_LANES := -Xcompiler -fno-trapping-math -Xcompiler -fno-math-errno -Xcompiler -Wno-pass-failed
fractal_FLAGS := $(IN_LANES)
fluid_FLAGS := $(IN_LANES)
molecules_FLAGS := $(IN_LANES)
raytrace_FLAGS := $(IN_LANES)

include $(ROOT)/common/rules.mk
