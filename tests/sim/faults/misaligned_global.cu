// A float4 must start at a multiple of 16 bytes.
#include "corpus.h"

__global__ void sum(const float *in, float *out) {
    float4 v = *(const float4 *)in;  // error: misaligned access
    *out = v.x + v.y + v.z + v.w;
}

int main() {
    sum<<<1, 1>>>(zeros<float>(8) + 1, zeros<float>(1));
    cudaDeviceSynchronize();
}
