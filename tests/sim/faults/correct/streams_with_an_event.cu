// An event orders two streams, and so does the host when it waits in between.
#include "../corpus.h"

__global__ void add(int *values) { values[threadIdx.x] += 1; }

int main() {
    int *values = zeros(32);
    cudaStream_t a = new_stream(), b = new_stream(cudaStreamNonBlocking);
    cudaEvent_t ready;
    cudaEventCreate(&ready);
    add<<<1, 32>>>(values);
    add<<<1, 32, 0, a>>>(values);
    cudaEventRecord(ready, a);
    cudaStreamWaitEvent(b, ready);
    add<<<1, 32, 0, b>>>(values);
    cudaStreamSynchronize(b);
    add<<<1, 32, 0, a>>>(values);
    return expect(values, 4);
}
