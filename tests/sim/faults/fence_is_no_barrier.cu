// A fence orders one thread's accesses. It makes no other thread wait.
#include "corpus.h"

__global__ void pass(int *values, int *out) {
    values[blockIdx.x] = blockIdx.x + 1;  // error: global memory race
    __threadfence();
    out[blockIdx.x] = values[1 - blockIdx.x];  // error: global memory race
}

int main() {
    pass<<<2, 1>>>(zeros(2), zeros(2));
    cudaDeviceSynchronize();
}
