// The old trick of a volatile pointer in the last warp. Lanes no longer run in step.
#include "corpus.h"

__global__ void reduce(int *out) {
    __shared__ volatile int sums[64];
    unsigned i = threadIdx.x;
    sums[i] = i;
    __syncthreads();
    if (i >= 32) return;
    for (int half = 32; half > 0; half /= 2)
        sums[i] = sums[i] + sums[i + half];  // error: shared memory race
    if (i == 0) *out = sums[0];
}

int main() {
    reduce<<<1, 64>>>(zeros(1));
    cudaDeviceSynchronize();
}
