// A race between copies of whole structs, which a compiler may turn into calls of memcpy.
#include "corpus.h"

struct Body {
    float position[3], velocity[3];
};

__global__ void rotate(Body *bodies) {
    __shared__ Body tile[64];
    tile[threadIdx.x] = bodies[threadIdx.x];
    __syncthreads();
    Body next = tile[(threadIdx.x + 1) % 64];  // error: shared memory race
    next.position[0] += threadIdx.x;
    tile[threadIdx.x] = next;  // error: shared memory race
    __syncthreads();
    bodies[threadIdx.x] = tile[63 - threadIdx.x];
}

int main() {
    rotate<<<1, 64>>>(zeros<Body>(64));
    cudaDeviceSynchronize();
}
