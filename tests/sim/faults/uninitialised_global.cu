// A sum into memory that nobody cleared.
#include "corpus.h"

__global__ void add(int *sums) {
    sums[threadIdx.x] += 1;  // error: uninitialised read
}

int main() {
    int *sums;
    cudaMalloc(&sums, 32 * sizeof(int));
    add<<<1, 32>>>(sums);
    cudaDeviceSynchronize();
}
