// The scan and the compaction with kernels of your own. STATEMENT.md says what they compute.
#include "effect.h"

#if STARTER
// TODO: your kernels.

// y has room for s.n results in device memory.
void scan(Series s, int32_t *y) {
    // TODO: scan the values' effects with join.
}

// y and kept have n places each in device memory. Returns how many indices it has put in kept.
int64_t compact(const int32_t *y, int64_t n, int32_t limit, int32_t *kept) {
    return 0;  // TODO
}
#else
enum { BLOCK = 256 };

static unsigned blocks_for(int64_t n) { return (n + BLOCK - 1) / BLOCK; }

__device__ int64_t my_step() { return (int64_t)blockIdx.x * BLOCK + threadIdx.x; }

// With this, the scan below serves counts as well as effects.
__device__ int32_t join(int32_t first, int32_t second) { return first + second; }

// Threads past the end come after every real item, so what they hold does no harm.
template <class T> __global__ void scan_blocks(T *items, int64_t n, T *totals) {
    __shared__ T seen[2][BLOCK];
    int t = threadIdx.x;
    int64_t k = my_step();
    T mine = k < n ? items[k] : T{};
    for (int gap = 1, side = 0; gap < BLOCK; gap *= 2, side = 1 - side) {
        seen[side][t] = mine;
        __syncthreads();
        if (t >= gap) mine = join(seen[side][t - gap], mine);
    }
    if (k < n) items[k] = mine;
    if (t == BLOCK - 1) totals[blockIdx.x] = mine;
}

template <class T> __global__ void carry_in(T *items, int64_t n, const T *totals) {
    int64_t k = my_step();
    if (blockIdx.x > 0 && k < n) items[k] = join(totals[blockIdx.x - 1], items[k]);
}

// An inclusive scan of at least one item, in place.
template <class T> static void scan_all(T *items, int64_t n) {
    unsigned blocks = blocks_for(n);
    T *totals = nullptr;
    cudaMalloc(&totals, blocks * sizeof(T));
    scan_blocks<<<blocks, BLOCK>>>(items, n, totals);
    if (blocks > 1) {
        scan_all(totals, blocks);
        carry_in<<<blocks, BLOCK>>>(items, n, totals);
    }
    cudaFree(totals);
}

__global__ void find_effects(Series s, Effect *effects) {
    int64_t k = my_step();
    if (k < s.n) effects[k] = effect_at(s, k);
}

__global__ void store_results(const Effect *effects, int64_t n, int32_t *y) {
    int64_t k = my_step();
    if (k < n) y[index_at(k, n)] = result(effects[k]);
}

// y has room for s.n results in device memory.
void scan(Series s, int32_t *y) {
    if (s.n == 0) return;
    Effect *effects = nullptr;
    cudaMalloc(&effects, s.n * sizeof(Effect));
    find_effects<<<blocks_for(s.n), BLOCK>>>(s, effects);
    scan_all(effects, s.n);
    store_results<<<blocks_for(s.n), BLOCK>>>(effects, s.n, y);
    cudaFree(effects);
}

__global__ void mark(const int32_t *y, int64_t n, int32_t limit, int32_t *counts) {
    int64_t k = my_step();
    if (k < n) counts[k] = y[index_at(k, n)] > limit;
}

// A step keeps its index if the count goes up there.
__global__ void scatter(const int32_t *counts, int64_t n, int32_t *kept) {
    int64_t k = my_step();
    if (k >= n) return;
    int32_t place = k > 0 ? counts[k - 1] : 0;
    if (counts[k] > place) kept[place] = index_at(k, n);
}

// y and kept have n places each in device memory. Returns how many indices it has put in kept.
int64_t compact(const int32_t *y, int64_t n, int32_t limit, int32_t *kept) {
    if (n == 0) return 0;
    int32_t *counts = nullptr, count = 0;
    cudaMalloc(&counts, n * sizeof(int32_t));
    mark<<<blocks_for(n), BLOCK>>>(y, n, limit, counts);
    scan_all(counts, n);
    scatter<<<blocks_for(n), BLOCK>>>(counts, n, kept);
    cudaMemcpy(&count, counts + n - 1, sizeof count, cudaMemcpyDeviceToHost);
    cudaFree(counts);
    return count;
}
#endif
