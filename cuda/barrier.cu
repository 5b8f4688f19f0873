// Shared memory, and the barrier that makes it safe.
//
// A __shared__ variable exists once for each block, and all the block's threads see it. But they
// do not run in step: one warp may be far ahead of another. __syncthreads() holds every thread of
// the block until all have arrived. The job is a stencil: each output is the sum of 17 inputs.
//
// Expect: without its barrier, the stencil reads cells that other warps have not yet written.
// Try:    make it with CHECK=1, which names both lines of the race. Would BLOCK = 32 be safe?
// Build:  nvcc -O2 -arch=native barrier.cu
#include "../common/lab.h"
#include "../common/problems/arrays.h"

// Output i needs inputs i to i + HALO. So a block needs HALO more inputs than it has threads.
enum { BLOCK = 256, HALO = 16 };

// The pattern at its smallest: one thread writes, all wait, all read.
__global__ void shared_variable(const unsigned *in, unsigned *out, int64_t n) {
    __shared__ unsigned first;
    int64_t i = (int64_t)blockIdx.x * BLOCK + threadIdx.x;
    if (threadIdx.x == 0) first = in[i];
    __syncthreads();
    if (i < n) out[i] = first;
}

__device__ unsigned window_sum(const unsigned *window) {
    unsigned sum = 0;
    for (int k = 0; k <= HALO; k++) sum += window[k];
    return sum;
}

// With nothing shared, 17 threads each fetch the same input.
__global__ void global_only(const unsigned *in, unsigned *out, int64_t n) {
    int64_t i = (int64_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) out[i] = window_sum(&in[i]);
}

// Each thread fetches one input into the tile, and the first few also fetch the halo.
__device__ void load_tile(unsigned *tile, const unsigned *in, int64_t i, int64_t n) {
    if (i < n + HALO) tile[threadIdx.x] = in[i];
    if (threadIdx.x < HALO && i + BLOCK < n + HALO) tile[threadIdx.x + BLOCK] = in[i + BLOCK];
}

__global__ void shared_tile(const unsigned *in, unsigned *out, int64_t n) {
    __shared__ unsigned tile[BLOCK + HALO];
    int64_t i = (int64_t)blockIdx.x * BLOCK + threadIdx.x;
    load_tile(tile, in, i, n);
    __syncthreads();  // threads past the end come here too
    if (i < n) out[i] = window_sum(&tile[threadIdx.x]);
}

__global__ void missing_barrier(const unsigned *in, unsigned *out, int64_t n) {
    __shared__ unsigned tile[BLOCK + HALO];
    int64_t i = (int64_t)blockIdx.x * BLOCK + threadIdx.x;
    load_tile(tile, in, i, n);
    if (i < n) out[i] = window_sum(&tile[threadIdx.x]);
}

// All threads must reach the same barrier. Here some wait at one and the rest at another.
__global__ void divergent_barrier(const unsigned *in, unsigned *out, int64_t n) {
    __shared__ unsigned tile[BLOCK + HALO];
    int64_t i = (int64_t)blockIdx.x * BLOCK + threadIdx.x;
    load_tile(tile, in, i, n);
    if (threadIdx.x < HALO) __syncthreads();  // meant as "wait for the halo"
    __syncthreads();
    if (i < n) out[i] = window_sum(&tile[threadIdx.x]);
}

// The inputs are the squares, modulo 2^32. Around a centre c, the terms in c alone cancel.
static unsigned square(int64_t i) { return (unsigned)i * (unsigned)i; }
static unsigned first_of_block(int64_t i) { return square(i - i % BLOCK); }
static unsigned sum_of_window(int64_t i) {
    const unsigned r = HALO / 2;
    return (2 * r + 1) * square(i + r) + r * (r + 1) * (2 * r + 1) / 3;
}

static void row(const char *name, lab_role role, void kernel(const unsigned *, unsigned *, int64_t),
                unsigned expected(int64_t), const unsigned *d_in, unsigned *d_out, int64_t n) {
    if (!lab_row(name, role)) return;
    CUDA_CHECK(cudaMemset(d_out, LAB_POISON, n * sizeof(unsigned)));
    while (lab_repeat()) kernel<<<lab_blocks(n, BLOCK), BLOCK>>>(d_in, d_out, n);
    array_check(d_out, n, expected);
}

int main(int argc, char **argv) {
    int64_t n = lab_size(1 << 25, 20011);
    lab_count("--n", &n, (int64_t)1 << 36, "outputs");
    lab_start("cuda/barrier", argc, argv);
    unsigned *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, (n + HALO) * sizeof(unsigned)));
    CUDA_CHECK(cudaMalloc(&d_out, n * sizeof(unsigned)));
    array_fill(d_in, n + HALO, square);

    row("shared_variable", LAB_STEP, shared_variable, first_of_block, d_in, d_out, n);
    row("global_only", LAB_STEP, global_only, sum_of_window, d_in, d_out, n);
    row("shared_tile", LAB_STEP, shared_tile, sum_of_window, d_in, d_out, n);
    row("missing_barrier", LAB_BUG, missing_barrier, sum_of_window, d_in, d_out, n);
    if (LAB_CHECKED)
        row("divergent_barrier", LAB_BUG, divergent_barrier, sum_of_window, d_in, d_out, n);
    else
        lab_skip_row("divergent_barrier", LAB_BUG, "It could hang a GPU. Make it with CHECK=1.");

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return lab_finish("Between one thread's write to shared memory and another's read, there must "
                      "be a barrier that the whole block reaches.");
}
