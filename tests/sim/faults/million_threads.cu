// One fault, which 2^20 threads commit.
#include "corpus.h"

__global__ void twice(const int *in, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2 * in[i];  // error: uninitialised read
}

int main() {
    int *in;
    cudaMalloc(&in, sizeof(int) << 20);
    twice<<<4096, 256>>>(in, zeros(1 << 20));
    cudaDeviceSynchronize();
}
