// A race on a __device__ variable.
#include "corpus.h"

__device__ int greatest;

__global__ void maximum() {
    if ((int)threadIdx.x > greatest) greatest = threadIdx.x;  // error: global memory race
}

int main() {
    maximum<<<2, 64>>>();
    cudaDeviceSynchronize();
}
