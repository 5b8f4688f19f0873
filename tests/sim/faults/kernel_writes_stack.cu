// The kernel gets the address of a variable of main.
#include "corpus.h"

__global__ void answer(int *out) {
    *out = 42;  // error: device access to host memory
}

int main() {
    int result;
    answer<<<1, 1>>>(&result);
    cudaDeviceSynchronize();
}
