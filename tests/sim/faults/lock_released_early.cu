// The update comes after the lock is given back.
#include "corpus.h"

__global__ void add(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    int before = *total;  // error: global memory race
    __threadfence();
    atomicExch(lock, 0);
    *total = before + 1;  // error: global memory race
}

int main() {
    add<<<4, 1>>>(zeros(1), zeros(1));
    cudaDeviceSynchronize();
}
