// The host assigns to a __device__ variable. On a GPU that changes only a copy of the host's.
#include "corpus.h"

__device__ int factor;

int main() {
    factor = 3;  // error: host access to device memory
    cudaDeviceSynchronize();
}
