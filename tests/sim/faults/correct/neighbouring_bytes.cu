// Threads that write different bytes of one word do not race.
#include "../corpus.h"

__global__ void bytes(char *out) {
    __shared__ char staged[64];
    staged[threadIdx.x] = (char)threadIdx.x;
    __syncthreads();
    out[2 * threadIdx.x + blockIdx.x] = staged[63 - threadIdx.x];
}

int main() {
    int *out = zeros(32);
    bytes<<<2, 64>>>((char *)out);
    return expect(out, 0x3e3e3f3f);
}
