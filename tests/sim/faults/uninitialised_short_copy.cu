// The copy counts elements where it should count bytes, so three quarters are missing.
#include "corpus.h"

__global__ void twice(const int *in, int *out) {
    out[threadIdx.x] = 2 * in[threadIdx.x];  // error: uninitialised read
}

int main() {
    int host[32] = {}, *in;
    cudaMalloc(&in, sizeof host);
    cudaMemcpy(in, host, 32, cudaMemcpyHostToDevice);
    twice<<<1, 32>>>(in, zeros(32));
    cudaDeviceSynchronize();
}
