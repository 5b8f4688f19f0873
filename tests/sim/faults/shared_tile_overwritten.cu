// The second barrier of a tiled loop is missing: the next tile is loaded while this one is read.
#include "corpus.h"

__global__ void sum_tiles(const int *in, int *out) {
    __shared__ int tile[64];
    int sum = 0;
    for (int start = 0; start < 256; start += 64) {
        tile[threadIdx.x] = in[start + threadIdx.x] + start;  // error: shared memory race
        __syncthreads();
        for (int k = 0; k < 64; k++) sum += tile[k];  // error: shared memory race
    }
    out[threadIdx.x] = sum;
}

int main() {
    sum_tiles<<<1, 64>>>(zeros(256), zeros(64));
    cudaDeviceSynchronize();
}
