// The last float4 begins inside the array and ends outside it.
#include "corpus.h"

__global__ void sum(const float *in, float *out) {
    float4 v = ((const float4 *)in)[threadIdx.x];  // error: out of bounds
    out[threadIdx.x] = v.x + v.y + v.z + v.w;
}

int main() {
    sum<<<1, 8>>>(zeros<float>(30), zeros<float>(8));
    cudaDeviceSynchronize();
}
