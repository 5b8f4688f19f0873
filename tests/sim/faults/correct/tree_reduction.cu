// A barrier before each step of a tree, in a helper that is called twice.
#include "../corpus.h"

__device__ int block_sum(int value) {
    __shared__ int sums[128];
    __syncthreads();
    sums[threadIdx.x] = value;
    for (unsigned half = 64; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
    return sums[0];
}

__global__ void reduce(int *total) {
    int sum = block_sum(block_sum(1));
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

int main() {
    int *total = zeros(1);
    reduce<<<3, 128>>>(total);
    return expect(total, 3 * 128 * 128);
}
