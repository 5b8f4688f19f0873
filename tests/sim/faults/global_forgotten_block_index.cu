// The index leaves out the block, so all blocks write the same elements.
#include "corpus.h"

__global__ void fill(int *out) {
    out[threadIdx.x] = blockIdx.x + 1;  // error: global memory race
}

int main() {
    fill<<<4, 32>>>(zeros(128));
    cudaDeviceSynchronize();
}
