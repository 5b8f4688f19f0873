// The event is recorded before the kernel that it should stand for.
#include "corpus.h"

__global__ void produce(int *values) {
    values[threadIdx.x] = 1;  // error: stream race
}
__global__ void consume(const int *values, int *out) {
    out[threadIdx.x] = values[threadIdx.x];  // error: stream race
}

int main() {
    int *values = zeros(32), *out = zeros(32);
    cudaStream_t a = new_stream(), b = new_stream();
    cudaEvent_t ready;
    cudaEventCreate(&ready);
    cudaEventRecord(ready, a);
    produce<<<1, 32, 0, a>>>(values);
    cudaStreamWaitEvent(b, ready);
    consume<<<1, 32, 0, b>>>(values, out);
    cudaDeviceSynchronize();
}
