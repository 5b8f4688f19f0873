// Every thread reaches a barrier, but not the same one.
// Hangs: perhaps
#include "corpus.h"

__global__ void either(int *out) {
    if (threadIdx.x % 2) {
        out[threadIdx.x] = 1;
        __syncthreads();  // error: divergent barrier
    } else {
        __syncthreads();  // error: divergent barrier
        out[threadIdx.x] = 2;
    }
}

int main() {
    either<<<1, 64>>>(zeros(64));
    cudaDeviceSynchronize();
}
