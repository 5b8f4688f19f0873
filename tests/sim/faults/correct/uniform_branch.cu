// A barrier may stand in a branch or a loop, if the whole block takes the same way.
#include "../corpus.h"

__global__ void rounds(int *total) {
    if (blockIdx.x == 2) return;
    int mine = threadIdx.x % 5, steps = 0;
    if (blockIdx.x == 0) __syncthreads();
    while (__syncthreads_or(mine > 0)) mine--, steps++;
    if (threadIdx.x == 0) atomicAdd(total, steps);
}

int main() {
    int *total = zeros(1);
    rounds<<<3, 64>>>(total);
    return expect(total, 8);
}
