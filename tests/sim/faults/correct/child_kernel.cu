// A child sees what its parent wrote before the launch.
// Flags: -rdc=true
#include "../corpus.h"

__global__ void child(int *values) { values[threadIdx.x] += 1; }

__global__ void parent(int *values) {
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) child<<<1, 64>>>(values);
}

int main() {
    int *values = zeros(64);
    parent<<<1, 64>>>(values);
    return expect(values + 63, 64);
}
