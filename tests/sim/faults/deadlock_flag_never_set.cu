// The flag is set by a thread that this block is too small to have.
// Hangs: always
#include "corpus.h"

__global__ void await(volatile int *flag) {
    if (threadIdx.x == 64) *flag = 1;
    while (*flag == 0) continue;  // error: deadlock
}

int main() {
    await<<<1, 64>>>(zeros(1));
    cudaDeviceSynchronize();
}
