// A launch returns at once, so the result is not there yet.
#include "corpus.h"

__global__ void answer(int *out) { *out = 42; }

int main() {
    int *result;
    cudaMallocManaged(&result, sizeof(int));
    *result = 0;
    answer<<<1, 1>>>(result);
    printf("%d\n", *result);  // error: missing synchronisation
    cudaDeviceSynchronize();
}
