// Only half of the block reaches the barrier.
#include "corpus.h"

__global__ void lower_half(int *out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads();  // error: divergent barrier
    }
    out[threadIdx.x] += 2;
}

int main() {
    lower_half<<<1, 64>>>(zeros(64));
    cudaDeviceSynchronize();
}
