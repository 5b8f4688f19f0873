// The total is read while other threads still add to it.
#include "corpus.h"

__global__ void count(int *out) {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, 1);                // error: shared memory race
    if (threadIdx.x == 0) *out = total;  // error: shared memory race
}

int main() {
    count<<<1, 128>>>(zeros(1));
    cudaDeviceSynchronize();
}
