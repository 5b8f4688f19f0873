// Rung 4: one pass, with Merrill and Garland's decoupled look-back.
//
// Removes: the second read. A block keeps its tile in registers while it learns its offset from
//          the blocks before it. Each block posts its tile's total as soon as it has it, and its
//          prefix, the sum of everything up to its end, later. To find an offset, go back and add
//          totals until a prefix turns up. So no block waits for another's look-back.
// Remains: a block moves no data while it looks back. Large tiles make that rare.
#pragma once
#include "tile.h"

// A post's kind and its value share one 64-bit word, so a reader sees both or neither.
typedef unsigned long long Post;
const Post NOTHING = 0, TOTAL = 1ull << 32, PREFIX = 2ull << 32;

// Many blocks poll the same few posts. The cache serves each line in turn, so every post gets a
// line of its own. That alone is worth a sixth of the speed.
struct alignas(128) Board {
    volatile Post post;
};

// One warp calls this, and reads the posts of 32 tiles at a time. Lane 0 has the nearest.
__device__ inline unsigned sum_before(int tile, const Board *boards) {
    int lane = threadIdx.x % 32;
    unsigned sum = 0, prefixes = 0;
    for (int other = tile - 1 - lane; !prefixes; other -= 32) {
        Post seen = PREFIX;  // before the first tile, a prefix of 0
        if (other >= 0) do
                seen = boards[other].post;
            while (seen == NOTHING);
        prefixes = __ballot_sync(ALL_LANES, seen >= PREFIX);
        if (!prefixes || lane < __ffs(prefixes)) sum += (unsigned)seen;
    }
    return of_last_lane(warp_scan(sum));
}

// The launch bounds ask for few enough registers that three blocks share a multiprocessor. While
// one looks back, the others load and store.
__global__ void __launch_bounds__(THREADS, 3)
    scan_in_one_pass(const unsigned *in, unsigned *out, int64_t n, unsigned *tickets,
                     Board *boards) {
    // CUDA may start blocks in any order, and to wait for one that has not started could hang.
    // So tiles are handed out by ticket: whoever holds an earlier one is already running.
    __shared__ unsigned ticket, offset;
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1u);
    __syncthreads();
    int tile = ticket;

    uint4 items[LOADS];
    load_tile(items, in, n, tile);
    TileSums sums = sum_tile(items);
    if (threadIdx.x < 32) {
        if (threadIdx.x == 0) boards[tile].post = TOTAL | sums.whole;
        unsigned before = sum_before(tile, boards);
        if (threadIdx.x == 0) {
            boards[tile].post = PREFIX | (before + sums.whole);
            offset = before;
        }
    }
    __syncthreads();  // the other warps wait here for the offset
    store_scanned(items, offset + sums.before_my_warp, out, n, tile);
}

static void look_back(const unsigned *in, unsigned *out, int64_t n, void *work) {
    unsigned tiles = lab_blocks(n, TILE);
    CUDA_CHECK(cudaMemsetAsync(work, 0, (1 + tiles) * sizeof(Board)));
    scan_in_one_pass<<<tiles, THREADS>>>(in, out, n, (unsigned *)work, (Board *)work + 1);
}
