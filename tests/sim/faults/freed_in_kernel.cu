// Memory from a kernel's own malloc, read after its free.
#include "corpus.h"

__global__ void keep(int **slot) {
    *slot = (int *)malloc(sizeof(int));
    **slot = 1;
    free(*slot);
}
__global__ void use(int **slot, int *out) {
    *out = **slot;  // error: use after free
}

int main() {
    int **slot = zeros<int *>(1), *out = zeros(1);
    keep<<<1, 1>>>(slot);
    use<<<1, 1>>>(slot, out);
    cudaDeviceSynchronize();
}
