// __threadfence_block promises nothing to other blocks.
#include "corpus.h"

__global__ void last_block_sums(int *parts, int *tickets, int *total) {
    parts[blockIdx.x] = blockIdx.x + 1;  // error: global memory race
    __threadfence_block();
    if (atomicAdd(tickets, 1) != (int)gridDim.x - 1) return;
    __threadfence_block();
    for (unsigned i = 0; i < gridDim.x; i++) *total += parts[i];  // error: global memory race
}

int main() {
    last_block_sums<<<8, 1>>>(zeros(8), zeros(1), zeros(1));
    cudaDeviceSynchronize();
}
