// A thread reads its neighbour's slot with no barrier after the write.
#include "corpus.h"

__global__ void reverse(int *out) {
    __shared__ int values[64];
    values[threadIdx.x] = 0;
    __syncthreads();
    values[threadIdx.x] = threadIdx.x;            // error: shared memory race
    out[threadIdx.x] = values[63 - threadIdx.x];  // error: shared memory race
}

int main() {
    reverse<<<1, 64>>>(zeros(64));
    cudaDeviceSynchronize();
}
