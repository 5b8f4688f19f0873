// A grid larger than its array, with a guard, and a pointer that ends one past the last element.
#include "../corpus.h"

__global__ void fill(int *begin, int *end) {
    int *mine = begin + min(blockIdx.x * blockDim.x + threadIdx.x, 1000u);
    if (mine < end) *mine = (int)(end - mine);
}

int main() {
    int *out = zeros(1000);
    fill<<<4, 256>>>(out, out + 1000);
    return expect(out + 999, 1);
}
