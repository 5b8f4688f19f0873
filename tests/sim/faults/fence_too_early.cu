// The part is written after the fence, so the ticket does not cover it.
#include "corpus.h"

__global__ void last_block_sums(int *parts, int *tickets, int *total) {
    __threadfence();
    parts[blockIdx.x] = blockIdx.x + 1;  // error: global memory race
    if (atomicAdd(tickets, 1) != (int)gridDim.x - 1) return;
    __threadfence();
    for (unsigned i = 0; i < gridDim.x; i++) *total += parts[i];  // error: global memory race
}

int main() {
    last_block_sums<<<8, 1>>>(zeros(8), zeros(1), zeros(1));
    cudaDeviceSynchronize();
}
