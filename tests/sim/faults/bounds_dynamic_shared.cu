// The launch asks for 64 bytes of shared memory, not for 64 ints.
#include "corpus.h"

__global__ void fill(int *out) {
    extern __shared__ int values[];
    values[threadIdx.x] = threadIdx.x;  // error: out of bounds
    __syncthreads();
    if (threadIdx.x == 0) *out = values[1];
}

int main() {
    fill<<<1, 64, 64>>>(zeros(1));
    cudaDeviceSynchronize();
}
