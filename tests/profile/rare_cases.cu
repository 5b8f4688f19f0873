// Kernels whose time is set by something that plain counts of a sample do not show.
#include <cuda_runtime.h>

constexpr int BLOCKS = 4096, THREADS = 64, LONG = 50000, RARE_BLOCK = 1234;

__device__ int thread_index() { return (int)(blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void one_long_thread(float *x) {
    int steps = thread_index() == RARE_BLOCK * THREADS + 5 ? LONG : 2;
    float value = x[thread_index()];
#pragma unroll 1
    for (int k = 0; k < steps; k++) value = value * 0.5f + 1;  // the long loop
    x[thread_index()] = value;
}

__global__ void one_long_warp(float *x) {
    int steps = blockIdx.x == RARE_BLOCK && threadIdx.x < 32 ? LONG : 2;
    float value = x[thread_index()];
#pragma unroll 1
    for (int k = 0; k < steps; k++) value = __shfl_xor_sync(~0u, value, 1) * 0.5f + 1;
    x[thread_index()] = value;
}

__global__ void one_long_block(float *x) {
    int steps = blockIdx.x == RARE_BLOCK ? LONG : 2;
    float value = x[thread_index()];
#pragma unroll 1
    for (int k = 0; k < steps; k++) {
        value = value * 0.5f + 1;
        __syncthreads();
    }
    x[thread_index()] = value;
}

// ptxas makes several instructions of one kind from some of these, but does not unroll the loop.
__global__ void random_walk(float *x, int goal) {
    unsigned long long state = blockIdx.x;
    int money = 1, steps = 0;
    for (; money > -goal && money < goal; steps++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        money += state >> 63 ? 1 : -1;
    }
    x[thread_index()] = (float)steps;
}

template <int NUMERATOR> __device__ void divide(float *x) {
    float sum = 0, numerator = NUMERATOR * x[thread_index()];
    for (int k = 3; k < 40; k++) sum += numerator / (float)k;
    x[thread_index()] = 1 + sum;
}

__global__ void divide_ones(float *x) { divide<1>(x); }
__global__ void divide_zeros(float *x) { divide<0>(x); }

// Each block waits for the flag of the one before it.
__global__ void relay(volatile int *flags) {
    if (blockIdx.x > 0)
        while (flags[blockIdx.x - 1] == 0) continue;
    flags[blockIdx.x] = 1;
}

// It reads volatile words too, but waits for none of them.
__global__ void no_relay(volatile int *flags, int count) {
    int k = 0;
    while (k < count && flags[k] == 1) k++;
    flags[BLOCKS + blockIdx.x] = k;
}

template <bool SWAPS> __device__ void use_ring(float *x, int size) {
    float ring[128], sum = 0;
    for (float &item : ring) item = 0;
    for (int k = 0; k < 128; k++) {
        float old = ring[k % size];
        ring[k % size] = SWAPS ? (float)k : old + 1;
        sum += old;
    }
    x[thread_index()] = sum;
}

__global__ void ring_adds(float *x, int size) { use_ring<false>(x, size); }
__global__ void ring_swaps(float *x, int size) { use_ring<true>(x, size); }

int main() {
    float *x;
    int *flags;
    cudaMalloc(&x, sizeof(float) * BLOCKS * THREADS);
    cudaMalloc(&flags, sizeof(int) * 2 * BLOCKS);
    cudaMemset(x, 0, sizeof(float) * BLOCKS * THREADS);
    cudaMemset(flags, 0, sizeof(int) * 2 * BLOCKS);
    one_long_thread<<<BLOCKS, THREADS>>>(x);
    one_long_warp<<<BLOCKS, THREADS>>>(x);
    one_long_block<<<BLOCKS, THREADS>>>(x);
    divide_ones<<<BLOCKS, THREADS>>>(x);
    divide_zeros<<<BLOCKS, THREADS>>>(x);
    random_walk<<<1, 32>>>(x, 100);
    relay<<<BLOCKS, 1>>>(flags);
    no_relay<<<BLOCKS, 1>>>(flags, 8);
    ring_adds<<<BLOCKS, THREADS>>>(x, 100);
    ring_swaps<<<BLOCKS, THREADS>>>(x, 100);
    return cudaDeviceSynchronize() != cudaSuccess;
}
