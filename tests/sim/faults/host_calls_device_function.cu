// A __device__ function cannot run on the host.
#include "corpus.h"

__device__ int twice(int n) { return 2 * n; }

int main() {
    printf("%d\n", twice(4));  // error: device function called on the host
    cudaDeviceSynchronize();
}
