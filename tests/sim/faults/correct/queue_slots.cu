// An atomic hands each thread a slot of its own, and the next kernel reads them.
#include "../corpus.h"

__global__ void push(int *queue, int *length) {
    if (threadIdx.x % 3 == 0) queue[atomicAdd(length, 1)] = 2;
}
__global__ void drain(const int *queue, const int *length, int *total) {
    if ((int)threadIdx.x < *length) atomicAdd(total, queue[threadIdx.x]);
}

int main() {
    int *queue, *length = zeros(1), *total = zeros(1);
    cudaMalloc(&queue, 128 * sizeof(int));
    push<<<2, 60>>>(queue, length);
    drain<<<1, 128>>>(queue, length, total);
    return expect(total, 80);
}
