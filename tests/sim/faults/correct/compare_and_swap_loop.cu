// An atomic operation built as the programming guide builds it: a plain read is the first guess.
#include "../corpus.h"

__device__ void atomic_multiply(int *address, int factor) {
    int old = *address, assumed;
    do {
        assumed = old;
        old = atomicCAS(address, assumed, assumed * factor);
    } while (assumed != old);
}

__global__ void multiply(int *product) { atomic_multiply(product, threadIdx.x % 16 ? 1 : 3); }

int main() {
    int *product = zeros(1), one = 1;
    cudaMemcpy(product, &one, sizeof one, cudaMemcpyHostToDevice);
    multiply<<<2, 32>>>(product);
    return expect(product, 81);
}
