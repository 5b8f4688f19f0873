// Threads that return before a barrier are common, and a GPU does not wait for them.
#include "../corpus.h"

__global__ void reverse(int *out, unsigned n) {
    __shared__ int values[64];
    if (threadIdx.x >= n) return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();  // warning: early return
    out[threadIdx.x] = values[n - 1 - threadIdx.x];
}

int main() {
    int *out = zeros(50);
    reverse<<<1, 64>>>(out, 50);
    return expect(out, 49);
}
