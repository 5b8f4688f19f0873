// Doubles are carved from dynamic shared memory, after an odd number of ints.
#include "corpus.h"

__global__ void carve(double *out, int n) {
    extern __shared__ int ints[];
    double *doubles = (double *)&ints[n];
    doubles[threadIdx.x] = 1;  // error: misaligned access
    __syncthreads();
    out[threadIdx.x] = n;
}

int main() {
    carve<<<1, 4, 64>>>(zeros<double>(4), 3);
    cudaDeviceSynchronize();
}
