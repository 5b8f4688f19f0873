// A read past the end that is an operand of the library's own arithmetic.
#include <cuda_fp16.h>

#include "corpus.h"

__global__ void pairs(const half *in, half *out) {
    out[threadIdx.x] = in[threadIdx.x] + in[threadIdx.x + 1];  // error: out of bounds
}

int main() {
    pairs<<<1, 64>>>(zeros<half>(64), zeros<half>(64));
    cudaDeviceSynchronize();
}
