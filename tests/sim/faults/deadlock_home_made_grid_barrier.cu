// Blocks wait for each other, but there are more of them than a device holds at once.
// Hangs: always
#include "corpus.h"

__global__ void meet(int *arrived) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < (int)gridDim.x) continue;  // error: deadlock
}

int main() {
    meet<<<100000, 1>>>(zeros(1));
    cudaDeviceSynchronize();
}
