// Atomics on shared bins that nobody cleared.
#include "corpus.h"

__global__ void histogram(int *out) {
    __shared__ int bins[8];
    atomicAdd(&bins[threadIdx.x % 8], 1);  // error: uninitialised read
    __syncthreads();
    out[threadIdx.x] = 0;
}

int main() {
    histogram<<<1, 64>>>(zeros(64));
    cudaDeviceSynchronize();
}
