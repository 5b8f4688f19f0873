// One thread writes a word, and another writes one byte of it.
#include "corpus.h"

__global__ void overlap(int *word) {
    if (blockIdx.x == 0) *word = 0x01020304;     // error: global memory race
    if (blockIdx.x == 1) ((char *)word)[2] = 9;  // error: global memory race
}

int main() {
    overlap<<<2, 1>>>(zeros(1));
    cudaDeviceSynchronize();
}
