// The host refills a pinned buffer that a copy has yet to read.
#include "corpus.h"

int main() {
    int *values = zeros(1), *buffer;
    cudaMallocHost(&buffer, sizeof(int));
    *buffer = 1;
    cudaMemcpyAsync(values, buffer, sizeof(int), cudaMemcpyHostToDevice, new_stream());
    *buffer = 2;  // error: missing synchronisation
    cudaDeviceSynchronize();
}
