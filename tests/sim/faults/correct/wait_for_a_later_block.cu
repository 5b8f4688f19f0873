// The first of two blocks waits for the second. Any device holds both at once.
// Hangs: perhaps, under a tool that runs one block at a time
#include "../corpus.h"

__global__ void pass(volatile int *flag, int *message, int *out) {
    if (blockIdx.x == 0) {
        while (*flag == 0) continue;
        __threadfence();
        *out = *message;
    } else {
        *message = 42;
        __threadfence();
        *flag = 1;
    }
}

int main() {
    int *out = zeros(1);
    pass<<<2, 1>>>(zeros(1), zeros(1), out);
    return expect(out, 42);
}
