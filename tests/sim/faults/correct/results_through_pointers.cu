// Some maths functions store their results through pointers, and that initialises memory too.
#include "../corpus.h"

__global__ void tables(int *out) {
    __shared__ float sines[32], cosines[32], wholes[32];
    __shared__ int exponents[32];
    int i = threadIdx.x, other = 31 - i;
    sincosf(i * 0.1f, &sines[i], &cosines[i]);
    float fractions = modff(i + 0.25f, &wholes[i]) + frexpf(i + 12, &exponents[i]);
    __syncthreads();
    out[i] = 100 * wholes[other] + 10 * exponents[other] + fractions +
             roundf(hypotf(sines[other], cosines[other]));
}

int main() {
    int *out = zeros(32);
    tables<<<1, 32>>>(out);
    return expect(out, 3100 + 60 + 1 + 1);
}
