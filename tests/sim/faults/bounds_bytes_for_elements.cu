// The allocation counts elements where it should count bytes.
#include "corpus.h"

__global__ void fill(double *out) {
    out[threadIdx.x] = 1;  // error: out of bounds
}

int main() {
    double *out;
    cudaMalloc(&out, 512);
    fill<<<1, 512>>>(out);
    cudaDeviceSynchronize();
}
