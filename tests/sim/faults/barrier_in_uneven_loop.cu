// Some threads go round the loop once more than the others.
#include "corpus.h"

__global__ void stride(int *out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        out[i] = i;
        __syncthreads();  // error: divergent barrier
    }
}

int main() {
    stride<<<1, 64>>>(zeros(96), 96);
    cudaDeviceSynchronize();
}
