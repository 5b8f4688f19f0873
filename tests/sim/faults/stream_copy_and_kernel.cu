// The result is copied in another stream than the one that computes it.
#include "corpus.h"

__global__ void produce(int *values) {
    values[threadIdx.x] = 1;  // error: stream race
}

int main() {
    int *values = zeros(32), *host;
    cudaMallocHost(&host, 32 * sizeof(int));
    cudaStream_t a = new_stream(), b = new_stream();
    produce<<<1, 32, 0, a>>>(values);
    cudaMemcpyAsync(host, values, 128, cudaMemcpyDeviceToHost, b);  // error: stream race
    cudaDeviceSynchronize();
}
