// The last block reaches past the end.
#include "corpus.h"

__global__ void fill(int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i;  // error: out of bounds
}

int main() {
    fill<<<4, 256>>>(zeros(1000));
    cudaDeviceSynchronize();
}
