// The last block fills only part of its tile. What an earlier block left there does not count.
#include "corpus.h"

__global__ void reverse(int *out, int n) {
    __shared__ int tile[64];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) tile[threadIdx.x] = i;
    __syncthreads();
    out[i] = tile[63 - threadIdx.x];  // error: uninitialised read
}

int main() {
    reverse<<<2, 64>>>(zeros(128), 100);
    cudaDeviceSynchronize();
}
