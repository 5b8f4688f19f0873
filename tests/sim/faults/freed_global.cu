// The array is freed before the launch, and a new one of the same size is made.
#include "corpus.h"

__global__ void fill(int *out) {
    out[threadIdx.x] = 1;  // error: use after free
}

int main() {
    int *old = zeros(32);
    cudaFree(old);
    zeros(32);
    fill<<<1, 32>>>(old);
    cudaDeviceSynchronize();
}
