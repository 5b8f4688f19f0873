// One line of source, reached by two paths, is two barriers.
// Hangs: perhaps
#include "corpus.h"

__device__ void await() {
    __syncthreads();  // error: divergent barrier
}

__global__ void either(int *out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        await();
    } else {
        await();
        out[threadIdx.x] = 2;
    }
}

int main() {
    either<<<1, 64>>>(zeros(64));
    cudaDeviceSynchronize();
}
