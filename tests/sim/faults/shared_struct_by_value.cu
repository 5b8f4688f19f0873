// A tree with no barrier, whose structs go straight from shared memory into a call and back.
#include "corpus.h"

struct Moments {
    double count, sum, squares;
};

__device__ Moments join(double count, double sum, double squares) { return {count, sum, squares}; }

// It looks recursive, but calls its overload.
__device__ Moments join(Moments a, Moments b) {
    return join(a.count + b.count, a.sum + b.sum, a.squares + b.squares);
}

__global__ void reduce(double *out) {
    __shared__ Moments s[128];
    unsigned i = threadIdx.x;
    s[i] = {1, 1.0 * i, 1.0 * i * i};
    __syncthreads();
    for (unsigned half = 64; half > 0; half /= 2)
        if (i < half) s[i] = join(s[i], s[i + half]);  // error: shared memory race
    if (i == 0) *out = s[0].count + s[0].sum + s[0].squares;
}

int main() {
    reduce<<<1, 128>>>(zeros<double>(1));
    cudaDeviceSynchronize();
}
