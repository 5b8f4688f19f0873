// The host reads a device pointer, where it should copy.
#include "corpus.h"

int main() {
    int *values = zeros(4);
    printf("%d\n", values[2]);  // error: host access to device memory
    cudaDeviceSynchronize();
}
