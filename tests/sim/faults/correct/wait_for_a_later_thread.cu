// The first thread waits for the last, which a simulator must then let run.
#include "../corpus.h"

__global__ void pass(int *out) {
    __shared__ int flag, message;
    if (threadIdx.x == 0) flag = 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        while (atomicAdd(&flag, 0) == 0) continue;
        __threadfence_block();
        *out = message;
    } else if (threadIdx.x == 95) {
        message = 42;
        __threadfence_block();
        atomicExch(&flag, 1);
    }
}

int main() {
    int *out = zeros(1);
    pass<<<1, 96>>>(out);
    return expect(out, 42);
}
