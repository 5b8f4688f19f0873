// The mask comes from a vote, and the last warp of the block is short.
#include "../corpus.h"

__global__ void count(int *total, int n) {
    int i = threadIdx.x, lane = i % 32, sum = 1;
    unsigned mask = __ballot_sync(i < 32 ? ALL : 0xffff, i < n);
    if (i >= n) return;
    for (int distance = 1; distance < 32; distance *= 2) {
        int before = __shfl_up_sync(mask, sum, distance);
        if (lane >= distance) sum += before;
    }
    if (lane == __popc(mask) - 1) atomicAdd(total, sum);
}

int main() {
    int *total = zeros(1);
    count<<<1, 48>>>(total, 43);
    return expect(total, 43);
}
