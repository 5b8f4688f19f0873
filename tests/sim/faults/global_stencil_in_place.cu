// A stencil that writes to the array which it reads.
#include "corpus.h"

__global__ void smooth(float *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    float mean = (values[i - 1] + values[i + 1]) / 2;  // error: global memory race
    values[i] = mean + i;                              // error: global memory race
}

int main() {
    smooth<<<2, 64>>>(zeros<float>(130));
    cudaDeviceSynchronize();
}
