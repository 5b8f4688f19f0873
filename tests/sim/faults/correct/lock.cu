// A lock with a fence at each end, for which lanes of one warp contend too.
#include "../corpus.h"

__global__ void add(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}

int main() {
    int *total = zeros(1);
    add<<<4, 40>>>(zeros(1), total);
    return expect(total, 160);
}
