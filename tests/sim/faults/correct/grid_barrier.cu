// A grid barrier orders all the blocks of a cooperative launch.
#include <cooperative_groups.h>

#include "../corpus.h"

__global__ void reverse(int *values, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = i;
    cooperative_groups::this_grid().sync();
    out[i] = values[127 - i];
}

int main() {
    int *values = zeros(128), *out = zeros(128);
    void *arguments[] = {&values, &out};
    cudaLaunchCooperativeKernel((void *)reverse, 4, 32, arguments);
    return expect(out, 127);
}
