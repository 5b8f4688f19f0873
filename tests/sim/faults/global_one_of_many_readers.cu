// All threads read a value, and the last then changes it. Its own read hides none of the others.
#include "corpus.h"

__global__ void scale(int *factor, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i * *factor;  // error: global memory race
    __syncthreads();
    if (i == 255) *factor = 2;  // error: global memory race
}

int main() {
    scale<<<4, 64>>>(zeros(1), zeros(256));
    cudaDeviceSynchronize();
}
