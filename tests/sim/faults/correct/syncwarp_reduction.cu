// Within a warp, __syncwarp is barrier enough. Each half of a warp has its own here.
#include "../corpus.h"

__global__ void reduce(int *total) {
    __shared__ int sums[64];
    unsigned i = threadIdx.x, mask = i % 32 < 16 ? 0xffff : 0xffff0000;
    sums[i] = i;
    for (unsigned half = 8; half > 0; half /= 2) {
        __syncwarp(mask);
        if (i % 16 < half) sums[i] += sums[i + half];
    }
    if (i % 16 == 0) atomicAdd(total, sums[i]);
}

int main() {
    int *total = zeros(1);
    reduce<<<1, 64>>>(total);
    return expect(total, 63 * 64 / 2);
}
