// So does an asynchronous copy to pinned memory.
#include "corpus.h"

int main() {
    int *values = zeros(1), *result;
    cudaMallocHost(&result, sizeof(int));
    *result = 1;
    cudaMemcpyAsync(result, values, sizeof(int), cudaMemcpyDeviceToHost, new_stream());
    printf("%d\n", *result);  // error: missing synchronisation
    cudaDeviceSynchronize();
}
