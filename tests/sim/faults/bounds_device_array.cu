// One past the end of a __device__ array.
#include "corpus.h"

__device__ int table[32], after[32];

__global__ void fill(int n) {
    after[threadIdx.x] = 0;
    for (int i = threadIdx.x; i <= n; i += 32) table[i] = i;  // error: out of bounds
}

int main() {
    fill<<<1, 32>>>(32);
    cudaDeviceSynchronize();
}
