// Without a fence, the ticket may be seen before the part that it announces.
#include "corpus.h"

__global__ void last_block_sums(int *parts, int *tickets, int *total) {
    parts[blockIdx.x] = blockIdx.x + 1;  // error: global memory race
    if (atomicAdd(tickets, 1) != (int)gridDim.x - 1) return;
    for (unsigned i = 0; i < gridDim.x; i++) *total += parts[i];  // error: global memory race
}

int main() {
    last_block_sums<<<8, 1>>>(zeros(8), zeros(1), zeros(1));
    cudaDeviceSynchronize();
}
