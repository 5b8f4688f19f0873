// One thread of each block adds to the total.
#include "corpus.h"

__global__ void count(int *total) {
    if (threadIdx.x == 0) *total += 1;  // error: global memory race
}

int main() {
    count<<<8, 32>>>(zeros(1));
    cudaDeviceSynchronize();
}
