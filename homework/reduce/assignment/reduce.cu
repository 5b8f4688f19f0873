// A reduction in CUDA. STATEMENT.md says what it computes.
#include "summary.h"

#if STARTER
// TODO: your kernels.

// d_x points to n values in device memory. Leave them as they are.
Summary summarise(const int32_t *d_x, int64_t n) {
    // TODO: launch the kernels, and copy their result back.
    return Summary{0, 0};
}
#else
// ITEMS is odd, so threads that read that far apart in shared memory meet no bank conflict.
enum { BLOCK = 256, ITEMS = 15, TILE = BLOCK * ITEMS, WARP = 32 };

// All that must be known about a stretch of the array to join it to its neighbours.
struct Stretch {
    uint32_t result;
#if OPERATOR_PAIRS
    uint32_t sum;
#elif !OPERATOR_PRODUCT
    uint32_t power;  // 31 to the number of values kept
#endif
    int32_t best;
    int64_t where;
};

__device__ Stretch empty() {
#if OPERATOR_PAIRS
    return {0, 0, 0, -1};
#elif OPERATOR_PRODUCT
    return {1, 0, -1};
#else
    return {0, 1, 0, -1};
#endif
}

__device__ Stretch single(int32_t x, int64_t i) {
#if KEEP_ODD
    if (x % 2 == 0) return empty();
#else
    if (x % 3 == 0) return empty();
#endif
#if OPERATOR_PAIRS
    return {0, (uint32_t)x, x, i};
#elif OPERATOR_PRODUCT
    return {2 * (uint32_t)x + 1, x, i};
#else
    return {(uint32_t)x, 31, x, i};
#endif
}

// `left` comes before `right` in the array, here and in every call.
__device__ Stretch join(Stretch left, Stretch right) {
#if BEST_MIN && TIE_FIRST
    bool right_wins = right.best < left.best;
#elif BEST_MIN
    bool right_wins = right.best <= left.best;
#elif TIE_FIRST
    bool right_wins = right.best > left.best;
#else
    bool right_wins = right.best >= left.best;
#endif
    Stretch both = left.where < 0 || (right.where >= 0 && right_wins) ? right : left;
#if OPERATOR_PAIRS
    both.result = left.result + right.result + left.sum * right.sum;
    both.sum = left.sum + right.sum;
#elif OPERATOR_PRODUCT
    both.result = left.result * right.result;
#else
    both.result = left.result * right.power + right.result;
    both.power = left.power * right.power;
#endif
    return both;
}

// Joins neighbours, then neighbouring pairs, and so on, which keeps the order. Lane 0 gets it all.
__device__ Stretch join_warp(Stretch mine) {
    for (int step = 1; step < WARP; step *= 2) {
        Stretch next;
        next.result = __shfl_down_sync(~0u, mine.result, step);
#if OPERATOR_PAIRS
        next.sum = __shfl_down_sync(~0u, mine.sum, step);
#elif !OPERATOR_PRODUCT
        next.power = __shfl_down_sync(~0u, mine.power, step);
#endif
        next.best = __shfl_down_sync(~0u, mine.best, step);
        next.where = __shfl_down_sync(~0u, mine.where, step);
        mine = join(mine, next);
    }
    return mine;
}

__device__ void store_block(Stretch mine, Stretch *out) {
    __shared__ Stretch warps[BLOCK / WARP];
    mine = join_warp(mine);
    if (threadIdx.x % WARP == 0) warps[threadIdx.x / WARP] = mine;
    __syncthreads();
    if (threadIdx.x != 0) return;
    for (int w = 1; w < BLOCK / WARP; w++) mine = join(mine, warps[w]);
    out[blockIdx.x] = mine;
}

// Neighbouring threads load neighbouring values. Then each joins ITEMS in a row, from shared
// memory.
__global__ void summarise_tiles(const int32_t *x, int64_t n, Stretch *out) {
    __shared__ int32_t tile[TILE];
    int64_t start = (int64_t)blockIdx.x * TILE;
    int first = threadIdx.x * ITEMS;
    for (int k = threadIdx.x; k < TILE && start + k < n; k += BLOCK) tile[k] = x[start + k];
    __syncthreads();
    Stretch mine = empty();
    for (int k = first; k < first + ITEMS && start + k < n; k++)
        mine = join(mine, single(tile[k], start + k));
    store_block(mine, out);
}

// One block joins what the others found.
__global__ void join_tiles(const Stretch *tiles, int64_t count, Stretch *out) {
    int64_t each = (count + BLOCK - 1) / BLOCK, first = threadIdx.x * each;
    Stretch mine = empty();
    for (int64_t k = first; k < first + each && k < count; k++) mine = join(mine, tiles[k]);
    store_block(mine, out);
}

// d_x points to n values in device memory. Leave them as they are.
Summary summarise(const int32_t *d_x, int64_t n) {
    int64_t count = (n + TILE - 1) / TILE;
    Stretch *d_tiles = nullptr, whole = {};
    cudaMalloc(&d_tiles, (count + 1) * sizeof(Stretch));
    if (count > 0) summarise_tiles<<<count, BLOCK>>>(d_x, n, d_tiles);
    join_tiles<<<1, BLOCK>>>(d_tiles, count, d_tiles + count);
    cudaMemcpy(&whole, d_tiles + count, sizeof whole, cudaMemcpyDeviceToHost);
    cudaFree(d_tiles);
    return Summary{whole.result, whole.where};
}
#endif
