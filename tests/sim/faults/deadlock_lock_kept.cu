// The first holder never gives the lock back.
// Hangs: always
#include "corpus.h"

__global__ void add(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) continue;  // error: deadlock
    atomicAdd(total, 1);
}

int main() {
    add<<<3, 1>>>(zeros(1), zeros(1));
    cudaDeviceSynchronize();
}
