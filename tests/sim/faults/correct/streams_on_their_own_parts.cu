// Streams share arrays but no element that one of them writes. The host reads each part when done.
#include "../corpus.h"

__global__ void add(int *values, const int *amount) { values[threadIdx.x] += *amount + 1; }

int main() {
    int *values = zeros(96), *amount = zeros(1), *host, sum = 0;
    cudaMallocHost(&host, 96 * sizeof(int));
    cudaStream_t streams[] = {new_stream(), new_stream(), new_stream()};
    for (int s = 0; s < 3; s++) {
        int *part = host + 32 * s, *on_device = values + 32 * s;
        for (int i = 0; i < 32; i++) part[i] = s;
        cudaMemcpyAsync(on_device, part, 128, cudaMemcpyHostToDevice, streams[s]);
        add<<<1, 32, 0, streams[s]>>>(on_device, amount);
        cudaMemcpyAsync(part, on_device, 128, cudaMemcpyDeviceToHost, streams[s]);
    }
    for (int s = 0; s < 3; s++) {
        cudaStreamSynchronize(streams[s]);
        sum += host[32 * s];
    }
    return sum != 6;
}
