// With two buffers, one barrier a step is enough for a scan.
#include "../corpus.h"

__global__ void scan(int *out) {
    __shared__ int sums[2][128];
    unsigned i = threadIdx.x, now = 0;
    sums[0][i] = 1;
    for (unsigned distance = 1; distance < 128; distance *= 2, now ^= 1) {
        __syncthreads();
        sums[now ^ 1][i] = sums[now][i] + (i >= distance ? sums[now][i - distance] : 0);
    }
    out[i] = sums[now][i];
}

int main() {
    int *out = zeros(128);
    scan<<<1, 128>>>(out);
    return expect(out + 99, 100);
}
