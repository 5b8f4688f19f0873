// The mask names the whole warp, but half of it is waiting at the barrier.
// Hangs: perhaps
#include "corpus.h"

__global__ void broadcast(int *out) {
    int value = threadIdx.x;
    if (threadIdx.x < 16) value = __shfl_sync(ALL, value, 0);  // error: wrong mask
    __syncthreads();
    out[threadIdx.x] = value;
}

int main() {
    broadcast<<<1, 32>>>(zeros(32));
    cudaDeviceSynchronize();
}
