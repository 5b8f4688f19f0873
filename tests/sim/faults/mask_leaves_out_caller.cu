// The upper lanes call a shuffle whose mask does not name them.
// Hangs: perhaps
#include "corpus.h"

__global__ void broadcast(int *out) {
    out[threadIdx.x] = __shfl_sync(0xffff, threadIdx.x, 0);  // error: wrong mask
}

int main() {
    broadcast<<<1, 32>>>(zeros(32));
    cudaDeviceSynchronize();
}
