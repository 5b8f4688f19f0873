// A kernel reads what a kernel in another stream writes, and nothing orders the two.
#include "corpus.h"

__global__ void produce(int *values) {
    values[threadIdx.x] = 1;  // error: stream race
}
__global__ void consume(const int *values, int *out) {
    out[threadIdx.x] = values[threadIdx.x];  // error: stream race
}

int main() {
    int *values = zeros(32), *out = zeros(32);
    produce<<<1, 32, 0, new_stream()>>>(values);
    consume<<<1, 32, 0, new_stream()>>>(values, out);
    cudaDeviceSynchronize();
}
