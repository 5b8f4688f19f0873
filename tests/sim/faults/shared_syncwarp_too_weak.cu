// __syncwarp orders one warp, but the value comes from another.
#include "corpus.h"

__global__ void swap_warps(int *out) {
    extern __shared__ int values[];
    values[threadIdx.x] = 0;
    __syncthreads();
    values[threadIdx.x] = threadIdx.x;  // error: shared memory race
    __syncwarp();
    out[threadIdx.x] = values[threadIdx.x ^ 32];  // error: shared memory race
}

int main() {
    swap_warps<<<1, 64, 64 * sizeof(int)>>>(zeros(64));
    cudaDeviceSynchronize();
}
