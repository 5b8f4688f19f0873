// Kernels that launch kernels. A grid has ended only when its children have.
// Flags: -rdc=true
#include "show.h"

__global__ void fill(int *out, int value) { out[threadIdx.x] = value + threadIdx.x; }
__global__ void twice(int *out) { out[threadIdx.x] *= 2; }

// A child sees what its parent wrote before, and one thread's children run in order.
__global__ void parent(int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[4 * i + 3] = -i;
    fill<<<1, 3>>>(out + 4 * i, 100 * i);
    twice<<<1, 4>>>(out + 4 * i);
}

__global__ void halve(int *leaves, int n) {
    if (n == 1) {
        atomicAdd(leaves, 1);
        return;
    }
    halve<<<1, 1>>>(leaves, n / 2);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    halve<<<1, 1, 0, stream>>>(leaves, n - n / 2);
    cudaStreamDestroy(stream);
}

// A tail launch waits for the parent and its other children, whatever the order of the launches.
__global__ void with_a_tail(int *out) {
    twice<<<1, 4, 0, cudaStreamTailLaunch>>>(out);
    fill<<<1, 4, 0, cudaStreamFireAndForget>>>(out, 7);
}

__global__ void bad_child(int *out) {
    fill<<<1, 2000>>>(out, 0);
    out[0] = cudaGetLastError() != cudaSuccess;
    out[1] = cudaGetLastError() != cudaSuccess;
}

int main() {
    int *out = device_zeros<int>(16);
    parent<<<2, 2>>>(out);
    twice<<<1, 2>>>(out);
    show("children", out, 16);
    int *leaves = device_zeros<int>(1);
    halve<<<1, 1>>>(leaves, 37);
    show("recursion", leaves);
    with_a_tail<<<1, 1>>>(out);
    show("tail launch", out, 4);
    bad_child<<<1, 1>>>(out);
    show("a bad launch is the parent's error", out, 2);
}
