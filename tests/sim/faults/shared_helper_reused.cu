// A block-wide sum is right once. Its second call overwrites what the first is still reading.
#include "corpus.h"

__device__ int block_sum(int value) {
    __shared__ int parts[64];
    parts[threadIdx.x] = value;  // error: shared memory race
    __syncthreads();
    int sum = 0;
    for (int i = 0; i < 64; i++) sum += parts[i];  // error: shared memory race
    return sum;
}

__global__ void twice(int *out) { out[threadIdx.x] = block_sum(block_sum(1) + threadIdx.x); }

int main() {
    twice<<<1, 64>>>(zeros(64));
    cudaDeviceSynchronize();
}
