// The first thread has no left neighbour.
#include "corpus.h"

__global__ void difference(const int *in, int *out) {
    int i = threadIdx.x;
    out[i] = in[i] - in[i - 1];  // error: out of bounds
}

int main() {
    int *out = zeros(128);
    difference<<<1, 128>>>(zeros(128), out);
    cudaDeviceSynchronize();
}
