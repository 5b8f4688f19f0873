// Arguments, local arrays, constants, string literals, virtual tables and the kernel's own heap.
#include "../corpus.h"

__constant__ int weights[2] = {1, 2};
__device__ int offset = 10;
struct Pair {
    int values[2];
};
struct Shape {
    __device__ virtual int corners() const { return 4; }
};

__global__ void gather(Pair pair, int *total) {
    const int local[2] = {100, 200};
    int i = threadIdx.x % 2, *heap = (int *)malloc(sizeof(int));
    Shape *shape = new Shape;
    *heap = pair.values[i] * weights[i] + local[i] + ("ab"[i] - 'a') + offset + shape->corners();
    atomicAdd(total, *heap);
    free(heap);
}

int main() {
    int *total = zeros(1);
    gather<<<2, 2>>>(Pair{{3, 4}}, total);
    return expect(total, 2 * (117 + 223));
}
