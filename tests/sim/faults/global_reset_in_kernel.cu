// The first thread clears the total, but other blocks may already have added to it.
#include "corpus.h"

__global__ void count(int *total) {
    if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;  // error: global memory race
    __syncthreads();
    atomicAdd(total, 1);  // error: global memory race
}

int main() {
    count<<<4, 32>>>(zeros(1));
    cudaDeviceSynchronize();
}
