// A value of 10 needs an eleventh bin.
#include "corpus.h"

__global__ void histogram(int *bins) {
    atomicAdd(&bins[threadIdx.x % 11], 1);  // error: out of bounds
}

int main() {
    histogram<<<1, 64>>>(zeros(10));
    cudaDeviceSynchronize();
}
