// Shuffles, votes, matches and __syncwarp, in whole warps and in parts of them.
// Flags: --extended-lambda
#include "show.h"

constexpr unsigned ALL = 0xffffffff;

template <class Function> __global__ void each_lane(double *out, Function f) {
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[thread] = f(thread);
}
#define IN_BLOCK(block, n, ...)                                                                    \
    each_lane<<<1, block>>>(out, [] __device__(int i) -> double { return __VA_ARGS__; });          \
    show(#__VA_ARGS__, out, n)
#define LANES(...) IN_BLOCK(32, 32, __VA_ARGS__)

__device__ double all_same(int value) {
    int same;
    unsigned mask = __match_all_sync(ALL, value, &same);
    return mask + 0.5 * !!same;
}

__device__ int neighbour(int i) {
    __shared__ int values[32];
    values[i] = i * i;
    __syncwarp();
    return values[31 - i];
}

// The two halves of a branch may meet in one shuffle, from different lines.
__device__ int across_a_branch(int i) {
    if (i % 2) return 100 + __shfl_xor_sync(ALL, i, 1);
    return __shfl_xor_sync(ALL, -i, 1);
}

__device__ int sum_of_first(int i, int n) {
    unsigned mask = __ballot_sync(ALL, i < n);
    if (i >= n) return -1;
    int sum = i + 1;
    for (int distance = 1; distance < n; distance *= 2) {
        int before = __shfl_up_sync(mask, sum, distance);
        if (i >= distance) sum += before;
    }
    return sum;
}

int main() {
    double *out = device_zeros<double>(64);
    LANES(__shfl_sync(ALL, i, 5));
    LANES(__shfl_sync(ALL, i, i + 30));
    LANES(__shfl_sync(ALL, i, i - 1));
    LANES(__shfl_sync(ALL, i, 11, 8));
    LANES(__shfl_up_sync(ALL, i, 3));
    LANES(__shfl_up_sync(ALL, i, 3, 8));
    LANES(__shfl_down_sync(ALL, i, 3));
    LANES(__shfl_down_sync(ALL, i, 3, 16));
    LANES(__shfl_down_sync(ALL, i, 33));
    LANES(__shfl_xor_sync(ALL, i, 5));
    LANES(__shfl_xor_sync(ALL, i, 9, 8));
    LANES(__shfl_xor_sync(ALL, i + 0.5f, 1));
    LANES(__shfl_xor_sync(ALL, i + 1e-7, 2));
    LANES(__shfl_xor_sync(ALL, (long long)i << 33, 4));
    LANES(__shfl_xor_sync(ALL, (short)-i, 8));
    LANES(__shfl_sync(i < 16 ? 0xffff : 0xffff0000, i, i < 16 ? 2 : 20));
    LANES(across_a_branch(i));
    LANES(sum_of_first(i, 11));
    LANES(neighbour(i));

    IN_BLOCK(32, 2, __ballot_sync(ALL, i % 3));
    IN_BLOCK(32, 2, !!__any_sync(ALL, i == 31) + 2 * !!__any_sync(ALL, i == 32));
    IN_BLOCK(32, 2, !!__all_sync(ALL, i < 32) + 2 * !!__all_sync(ALL, i < 31));
    IN_BLOCK(32, 2, !!__uni_sync(ALL, i > 99) + 2 * !!__uni_sync(ALL, i > 9));
    IN_BLOCK(32, 4, __ballot_sync(0x55555555u << i % 2, i < 8));
    IN_BLOCK(32, 6, __match_any_sync(ALL, i % 5));
    IN_BLOCK(32, 4, __match_any_sync(ALL, (long long)(i % 2) << 40));
    IN_BLOCK(32, 4, __match_any_sync(ALL, i / 2 * 0.5f));  // NOLINT(*-division): in pairs
    IN_BLOCK(32, 2, all_same(i / 32));
    IN_BLOCK(32, 2, all_same(i / 31));
    IN_BLOCK(32, 4, i % 2 ? __activemask() : 0);

    // Warps are cut from a block along x, then y, then z, and the last may be short.
    IN_BLOCK(dim3(5, 4, 2), 40, __popc(__ballot_sync(ALL, i >= 0)));
    IN_BLOCK(dim3(5, 4, 2), 40, __shfl_sync(i < 32 ? ALL : 0xff, i, 1));
    IN_BLOCK(40, 40, __popc(__activemask()) + 0 * i);
}
