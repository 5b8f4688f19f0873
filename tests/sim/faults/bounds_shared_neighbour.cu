// One past the end of a shared array, where on a GPU the next array begins.
#include "corpus.h"

__device__ void put(int *array, int i) {
    array[i] = i;  // error: out of bounds
}

__global__ void fill(int *out) {
    __shared__ int first[32], second[32];
    first[threadIdx.x] = second[threadIdx.x] = 0;
    __syncthreads();
    put(first, threadIdx.x + 1);
    __syncthreads();
    out[threadIdx.x] = first[31 - threadIdx.x] + second[31 - threadIdx.x];
}

int main() {
    fill<<<1, 32>>>(zeros(32));
    cudaDeviceSynchronize();
}
