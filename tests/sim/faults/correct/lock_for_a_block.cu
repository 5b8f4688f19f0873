// One thread takes the lock for its whole block. Barriers pass the right on to the others.
#include "../corpus.h"

__global__ void add(int *lock, volatile int *totals) {
    if (threadIdx.x == 0) {
        while (atomicCAS(lock, 0, 1) != 0) continue;
        __threadfence();
    }
    __syncthreads();
    totals[threadIdx.x] = totals[threadIdx.x] + 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicExch(lock, 0);
    }
}

int main() {
    int *totals = zeros(64);
    add<<<6, 64>>>(zeros(1), totals);
    return expect(totals + 50, 6);
}
