// Atomics on shared bins, and then on global ones.
#include "../corpus.h"

__global__ void histogram(int *out) {
    extern __shared__ int bins[];
    if (threadIdx.x < 8) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 8], 1);
    __syncthreads();
    if (threadIdx.x < 8) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

int main() {
    int *out = zeros(8);
    histogram<<<5, 128, 8 * sizeof(int)>>>(out);
    return expect(out + 3, 80);
}
