// memset, where cudaMemset is meant.
#include "corpus.h"

int main() {
    int *values = zeros(1000);
    memset(values, 1, 4000);  // error: host access to device memory
    cudaDeviceSynchronize();
}
