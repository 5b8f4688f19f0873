// Each block takes a lock of its own, so the locks keep nobody out.
#include "corpus.h"

__global__ void add(int *locks, int *total) {
    while (atomicCAS(&locks[blockIdx.x], 0, 1) != 0) continue;
    __threadfence();
    *total += 1;  // error: global memory race
    __threadfence();
    atomicExch(&locks[blockIdx.x], 0);
}

int main() {
    add<<<4, 1>>>(zeros(4), zeros(1));
    cudaDeviceSynchronize();
}
