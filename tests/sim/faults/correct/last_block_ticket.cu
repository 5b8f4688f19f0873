// The block that draws the last ticket adds up the parts, as in the programming guide.
#include "../corpus.h"

__device__ unsigned tickets;

__global__ void last_block_sums(volatile int *parts, int *total) {
    __shared__ bool last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x;
        __threadfence();
        last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (last) atomicAdd(total, parts[threadIdx.x]);
}

int main() {
    int *total = zeros(1);
    last_block_sums<<<64, 64>>>(zeros(64), total);
    return expect(total, 63 * 64 / 2);
}
