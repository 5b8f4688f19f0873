// A column past the end of its row is still inside the tile.
#include "corpus.h"

__global__ void shifted(int *out) {
    __shared__ int tile[9][8];
    tile[threadIdx.y][threadIdx.x] = tile[threadIdx.y + 1][threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.y][threadIdx.x + 1];  // error: out of bounds
}

int main() {
    shifted<<<1, 8>>>(zeros(8));
    cudaDeviceSynchronize();
}
