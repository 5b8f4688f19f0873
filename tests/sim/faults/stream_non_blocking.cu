// A non-blocking stream does not wait for the default stream.
#include "corpus.h"

__global__ void add(int *values) {
    values[threadIdx.x] += 1;  // error: stream race
}

int main() {
    int *values = zeros(32);
    cudaStream_t apart = new_stream(cudaStreamNonBlocking);
    add<<<1, 32>>>(values);
    add<<<1, 32, 0, apart>>>(values);
    cudaDeviceSynchronize();
}
