// One barrier a step is too few for a scan in place: a slot is read while its owner writes it.
#include "corpus.h"

__global__ void scan(int *out) {
    __shared__ int sums[128];
    unsigned i = threadIdx.x;
    sums[i] = 1;
    for (unsigned distance = 1; distance < 128; distance *= 2) {
        __syncthreads();
        if (i >= distance) sums[i] += sums[i - distance];  // error: shared memory race
    }
    out[i] = sums[i];
}

int main() {
    scan<<<1, 128>>>(zeros(128));
    cudaDeviceSynchronize();
}
