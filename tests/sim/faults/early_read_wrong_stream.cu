// The host waits, but for the other stream.
#include "corpus.h"

__global__ void answer(int *out) { *out = 42; }

int main() {
    int *results;
    cudaMallocHost(&results, 2 * sizeof(int));
    cudaStream_t a = new_stream(), b = new_stream();
    answer<<<1, 1, 0, a>>>(results);
    answer<<<1, 1, 0, b>>>(results + 1);
    cudaStreamSynchronize(b);
    printf("%d\n", results[0]);  // error: missing synchronisation
    cudaDeviceSynchronize();
}
