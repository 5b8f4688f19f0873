// Host and device take turns on memory that both can reach.
#include "../corpus.h"

__managed__ int factor = 2;

__global__ void scale(int *managed, const int *mapped) { *managed *= factor + *mapped; }

int main() {
    int *managed, *mapped;
    cudaMallocManaged(&managed, sizeof(int));
    cudaHostAlloc(&mapped, sizeof(int), cudaHostAllocMapped);
    *managed = *mapped = 1;
    scale<<<1, 1>>>(managed, mapped);
    cudaDeviceSynchronize();
    factor = *managed;
    scale<<<1, 1>>>(managed, mapped);
    return expect(managed, 12);
}
