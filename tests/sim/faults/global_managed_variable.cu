// A race on a __managed__ variable.
#include "corpus.h"

__managed__ int total;

__global__ void count() {
    total++;  // error: global memory race
}

int main() {
    count<<<2, 1>>>();
    cudaDeviceSynchronize();
}
