// A histogram in shared memory, without atomics.
#include "corpus.h"

__global__ void histogram(int *out) {
    __shared__ int bins[8];
    if (threadIdx.x < 8) bins[threadIdx.x] = 0;
    __syncthreads();
    bins[threadIdx.x % 8]++;  // error: shared memory race
    __syncthreads();
    if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}

int main() {
    histogram<<<1, 128>>>(zeros(8));
    cudaDeviceSynchronize();
}
