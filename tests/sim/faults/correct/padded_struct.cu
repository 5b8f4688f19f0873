// A struct is filled member by member and copied whole, padding and all.
#include "../corpus.h"

struct Item {
    char tag;
    int value;
};

__global__ void stage(Item *items, int *out) {
    __shared__ Item tile[32];
    tile[threadIdx.x].tag = 'a';
    tile[threadIdx.x].value = threadIdx.x;
    __syncthreads();
    Item other = tile[31 - threadIdx.x];
    items[threadIdx.x] = other;
    if (threadIdx.x == 0) *out = items[0].value;
}

int main() {
    Item *items;
    cudaMalloc(&items, 32 * sizeof(Item));
    int *out = zeros(1);
    stage<<<1, 32>>>(items, out);
    return expect(out, 31);
}
