// One thread waits for a flag that is set only after the barrier, which waits for that thread.
// Hangs: always
#include "corpus.h"

__global__ void await(int *flag) {
    if (threadIdx.x == 0)
        while (atomicAdd(flag, 0) == 0) continue;  // error: deadlock
    __syncthreads();
    if (threadIdx.x == 63) atomicExch(flag, 1);
}

int main() {
    await<<<1, 64>>>(zeros(1));
    cudaDeviceSynchronize();
}
