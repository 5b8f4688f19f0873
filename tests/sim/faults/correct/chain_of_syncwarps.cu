// Lane 0 never meets lane 2, but lane 1 meets first the one and then the other.
#include "../corpus.h"

__global__ void relay(int *out) {
    __shared__ int message;
    if (threadIdx.x == 0) message = 42;
    if (threadIdx.x < 2) __syncwarp(0x3);
    if (threadIdx.x > 0) __syncwarp(0x6);
    if (threadIdx.x == 2) *out = message;
}

int main() {
    int *out = zeros(1);
    relay<<<1, 3>>>(out);
    return expect(out, 42);
}
