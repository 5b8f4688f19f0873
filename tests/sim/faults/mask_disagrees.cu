// Lanes that meet in a vote must all give the same mask.
// Hangs: perhaps
#include "corpus.h"

__global__ void vote(int *out) {
    unsigned mask = threadIdx.x < 16 ? ALL : 0xffffff00;
    out[threadIdx.x] = __any_sync(mask, threadIdx.x == 3);  // error: wrong mask
}

int main() {
    vote<<<1, 32>>>(zeros(32));
    cudaDeviceSynchronize();
}
