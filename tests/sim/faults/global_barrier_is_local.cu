// __syncthreads does not wait for other blocks.
#include "corpus.h"

__global__ void shift(int *values, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = i + 1;  // error: global memory race
    __syncthreads();
    out[i] = values[(i + 1) % 128];  // error: global memory race
}

int main() {
    shift<<<2, 64>>>(zeros(128), zeros(128));
    cudaDeviceSynchronize();
}
