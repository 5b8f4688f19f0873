// The reductions that a warp does in one instruction.
// Needs: sm_80
#include "show.h"

__global__ void reduce(long long *out) {
    int i = threadIdx.x;
    unsigned half = i < 16 ? 0xffff : 0xffff0000;
    long long results[] = {
        __reduce_add_sync(half, i - 20),      __reduce_min_sync(half, i - 20),
        __reduce_max_sync(half, i - 20),      __reduce_min_sync(half, i - 20u),
        __reduce_max_sync(half, i - 20u),     __reduce_and_sync(half, i | 64u),
        __reduce_or_sync(half, 1u << i / 2),  __reduce_xor_sync(half, i * i + 0u),
        __reduce_add_sync(0xffffffff, i + 0u)};
    if (i % 16 == 3) memcpy(out + i / 16 * 9, results, sizeof results);
}

int main() {
    long long *out = device_zeros<long long>(18);
    reduce<<<1, 32>>>(out);
    show("lower half", out, 9);
    show("upper half", out + 9, 9);
}
