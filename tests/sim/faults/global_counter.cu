// Every thread of one block adds to one counter.
#include "corpus.h"

static __global__ void count(int *total) {
    *total += 1;  // error: global memory race
}

int main() {
    count<<<1, 64>>>(zeros(1));
    cudaDeviceSynchronize();
}
