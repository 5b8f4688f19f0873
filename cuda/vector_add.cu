// A first kernel: c = a + b, with one GPU thread for each element.
//
// The GPU has its own memory. So a CUDA program allocates there, copies its input over, launches
// a kernel on a grid of threads, and copies the result back. An addition moves 12 bytes for one
// operation, so memory sets its speed, and a plain copy shows how fast that can be.
//
// Expect: the kernels come close to the copy. With transfers counted, the CPU wins.
// Try:    --n 1000. What takes the time now? Then remove `if (i < n)` and make it with CHECK=1.
// Build:  nvcc -O2 -arch=native -Xcompiler -fopenmp vector_add.cu
#include "../common/lab.h"
#include "../common/problems/copy_limit.h"
#include "../common/problems/vector_add.h"

enum { BLOCK = 256 };  // threads in a block

// Every thread runs this same function, and works out from its position which element is its own.
__global__ void add_one_each(const float *a, const float *b, float *c, int64_t n) {
    int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];  // the last block may reach past the end
}

// A grid-stride loop lets a grid of any size cover an array of any size.
__global__ void add_grid_stride(const float *a, const float *b, float *c, int64_t n) {
    int64_t stride = (int64_t)gridDim.x * blockDim.x;
    for (int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        c[i] = a[i] + b[i];
}

// Four floats in each load. The same threads now keep four times as many bytes on their way, which
// hides the wait for memory. A float4 must start at a multiple of 16 bytes, as cudaMalloc's do.
__global__ void add_float4(const float *a, const float *b, float *c, int64_t n) {
    int64_t i = 4 * ((int64_t)blockIdx.x * blockDim.x + threadIdx.x);
    if (i + 4 <= n) {
        float4 x = *(const float4 *)&a[i], y = *(const float4 *)&b[i];
        *(float4 *)&c[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
        for (; i < n; i++) c[i] = a[i] + b[i];  // one to three are left over
    }
}

static void add_on_cpu(const float *a, const float *b, float *c, int64_t n) {
#pragma omp parallel for simd
    for (int64_t i = 0; i < n; i++) c[i] = a[i] + b[i];
}

typedef void kernel_type(const float *, const float *, float *, int64_t);

// The whole life of a CUDA program. Names that start with d_ point into the device's memory.
static void gpu_row(const char *name, kernel_type *add, unsigned blocks, const float *a,
                    const float *b, float *c, int64_t n) {
    if (!lab_row(name, LAB_STEP)) return;
    size_t bytes = n * sizeof(float);
    float *d_a, *d_b, *d_c;
    CUDA_CHECK(cudaMalloc(&d_a, bytes));
    CUDA_CHECK(cudaMalloc(&d_b, bytes));
    CUDA_CHECK(cudaMalloc(&d_c, bytes));
    CUDA_CHECK(cudaMemset(d_c, LAB_POISON, bytes));

    while (lab_repeat_with_transfers()) {
        CUDA_CHECK(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice));
        CUDA_CHECK(cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice));
        add<<<blocks, BLOCK>>>(d_a, d_b, d_c, n);
        CUDA_CHECK(cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost));  // waits for the kernel
    }
    while (lab_repeat()) add<<<blocks, BLOCK>>>(d_a, d_b, d_c, n);
    CUDA_CHECK(cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost));
    vector_add_check(c, n);
    lab_rate(3.0 * (double)bytes, "GB/s");

    CUDA_CHECK(cudaFree(d_a));
    CUDA_CHECK(cudaFree(d_b));
    CUDA_CHECK(cudaFree(d_c));
}

static void cpu_row(const float *a, const float *b, float *c, int64_t n) {
    if (!lab_row("cpu", LAB_STEP)) return;
    memset(c, LAB_POISON, n * sizeof(float));
    while (lab_repeat_on_host()) add_on_cpu(a, b, c, n);
    vector_add_check(c, n);
    lab_rate(3.0 * (double)n * sizeof(float), "GB/s");
}

int main(int argc, char **argv) {
    int64_t n = lab_size(1 << 26, 100003);
    lab_count("--n", &n, (int64_t)1 << 36, "elements");
    lab_start("cuda/vector_add", argc, argv);
    float *a = LAB_ALLOC(float, n), *b = LAB_ALLOC(float, n), *c = LAB_ALLOC(float, n);
    vector_add_fill(a, b, n);

    unsigned enough_to_fill = 32 * lab_gpu_attribute(cudaDevAttrMultiProcessorCount);
    gpu_row("one_each", add_one_each, lab_blocks(n, BLOCK), a, b, c, n);
    gpu_row("grid_stride", add_grid_stride, enough_to_fill, a, b, c, n);
    gpu_row("float4", add_float4, lab_blocks((n + 3) / 4, BLOCK), a, b, c, n);
    copy_limit_row(n * sizeof(float));
    cpu_row(a, b, c, n);

    free(a);
    free(b);
    free(c);
    return lab_finish("The kernel is a small part of the job: the transfers take far longer. A GPU "
                      "pays when data stays there, or when each byte gets more work.");
}
