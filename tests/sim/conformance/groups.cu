// Cooperative groups within a block: tiles, coalesced groups, and their collectives.
// Flags: --extended-lambda
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "show.h"

namespace cg = cooperative_groups;

template <class Function> __global__ void each_thread(double *out, Function f) {
    cg::thread_block block = cg::this_thread_block();
    out[block.thread_rank()] = f(block, (int)block.thread_rank());
}
// `g` is the group, and `i` the thread's rank in a block of 8 x 4 x 2.
#define WITH(group, ...)                                                                           \
    each_thread<<<1, dim3(8, 4, 2)>>>(                                                             \
        out, [] __device__(cg::thread_block block, [[maybe_unused]] int i) -> double {             \
            [[maybe_unused]] auto g = group;                                                       \
            return __VA_ARGS__;                                                                    \
        });                                                                                        \
    show(#group ", " #__VA_ARGS__, out + 20, 24)
#define TILE(size) cg::tiled_partition<size>(block)
#define THIRDS cg::labeled_partition(TILE(32), i % 3)

// Works for a group of any kind.
__device__ int sum(cg::thread_group group, int i) {
    __shared__ int values[64];
    for (unsigned half = group.size() / 2; half > 0; half /= 2) {
        values[i] = half == group.size() / 2 ? i : values[i];
        group.sync();
        if (group.thread_rank() < half) values[i] += values[i + half];
        cg::sync(group);
    }
    return values[i - group.thread_rank()];
}

__device__ int primes[] = {2, 3, 5, 7, 11, 13, 17};
__device__ int copied(cg::thread_block block, int i) {
    __shared__ int copy[7];
    cg::memcpy_async(block, copy, primes, sizeof copy);
    cg::wait(block);
    return copy[i % 7];
}

__device__ int among_the_odd(int i) {
    if (i % 2 == 0) return -1;
    cg::coalesced_group active = cg::coalesced_threads();
    return 1000 * active.size() + 100 * active.shfl(i, 1) / 10 + active.thread_rank();
}

int main() {
    double *out = device_zeros<double>(64);
    WITH(block, g.size() + g.thread_index().y * 100 + g.group_dim().z * 1000 + g.group_index().x);
    WITH(block, sum(g, i));
    WITH(TILE(16), sum(g, i));
    WITH(cg::tiled_partition(block, 4), sum(g, i));
    WITH(TILE(8), g.thread_rank() + 10 * g.meta_group_rank() + 100 * g.meta_group_size());
    WITH(cg::tiled_partition<4>(TILE(16)), g.meta_group_rank() + 10 * g.meta_group_size());
    WITH(TILE(8), g.shfl(i, 3));
    WITH(TILE(8), g.shfl_up(i, 3));
    WITH(TILE(16), g.shfl_down(i, 3));
    WITH(TILE(32), g.shfl_xor(i + 0.5, 6));
    WITH(TILE(4), g.shfl(make_int3(i, 0, -i), 1).z);
    WITH(TILE(8), g.ballot(i % 3 == 0));
    WITH(TILE(4), !!g.any(i == 25) + 2 * !!g.all(i < 38));
    WITH(TILE(8), g.match_any(i / 3));
    WITH(TILE(32), cg::reduce(g, i, cg::plus<int>()));
    WITH(TILE(16), cg::reduce(g, 1.0f / (i + 1), cg::plus<float>()));
    WITH(TILE(8), cg::reduce(g, i * 7 % 11, cg::less<int>()));
    WITH(TILE(8), cg::reduce(g, i * 7 % 11, cg::greater<int>()));
    WITH(TILE(4), cg::reduce(g, i * i, cg::bit_xor<int>()));
    WITH(TILE(4), cg::reduce(g, i, [](int a, int b) { return a * b; }));
    WITH(TILE(8), cg::inclusive_scan(g, i));
    WITH(TILE(8), cg::exclusive_scan(g, i));
    WITH(TILE(16), cg::inclusive_scan(g, i * 7 % 11, cg::greater<int>()));
    WITH(TILE(8), cg::invoke_one_broadcast(g, [i] { return i / 8; }));
    WITH(THIRDS, g.thread_rank() + 100 * g.size() + 10000 * g.meta_group_rank());
    WITH(THIRDS, g.shfl_down(i, 2));
    WITH(THIRDS, g.ballot(i % 2));
    WITH(THIRDS, cg::reduce(g, i, cg::plus<int>()));
    WITH(THIRDS, cg::exclusive_scan(g, 2));
    WITH(cg::binary_partition(TILE(16), i % 5 == 0), g.size() + 100 * g.meta_group_rank());
    WITH(cg::this_thread(), g.size() + block.size());
    WITH(block, copied(g, i));
    WITH(block, among_the_odd(g.thread_rank()));
}
