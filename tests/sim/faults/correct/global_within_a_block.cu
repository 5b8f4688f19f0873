// A barrier orders global memory too, among the threads of its block.
#include "../corpus.h"

__global__ void reverse(int *values, int *out) {
    int base = blockIdx.x * blockDim.x;
    values[base + threadIdx.x] = base + threadIdx.x;
    __syncthreads();
    out[base + threadIdx.x] = values[base + 63 - threadIdx.x];
}

int main() {
    int *out = zeros(128);
    reverse<<<2, 64>>>(zeros(128), out);
    return expect(out + 64, 127);
}
