// The kernel gets the host's array instead of the device's.
#include "corpus.h"

__global__ void twice(const int *in, int *out) {
    out[threadIdx.x] = 2 * in[threadIdx.x];  // error: device access to host memory
}

int main() {
    twice<<<1, 32>>>((int *)calloc(32, sizeof(int)), zeros(32));
    cudaDeviceSynchronize();
}
