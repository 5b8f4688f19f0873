// Rung 2: one warp sorts each row. Lane l holds places 32 l to 32 l + 31 in its registers.
//
// Removes: the barriers and shared memory's round trips. The 40 stages with gaps below 32 stay
//          within a lane, and the other 15 fetch the partner with a shuffle.
// Remains: those 15. Both lanes of a pair compare it, and each needs a shuffle and a choice between
//          min and max, so such a stage costs three times as much as one within a lane.
#pragma once
#include "registers.h"

__device__ inline int keep(int mine, int theirs, bool upper) {
    return upper ? max(mine, theirs) : min(mine, theirs);
}

__global__ void sort_by_shuffles(const int *in, int *out, int64_t rows, int cols) {
    __shared__ __align__(16) Square squares[WARPS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, keys[32];
    int64_t row = (int64_t)blockIdx.x * WARPS + warp;
    if (row >= rows) return;
    load_keys(keys, in + piece_start(row, cols), piece_length(cols));
    sort_lane(keys);
    for (int run = 1; run < 32; run *= 2) {  // runs and gaps now count lanes
#pragma unroll
        for (int k = 0; k < 16; k++) {  // the mirror image: the mirrored key of the mirrored lane
            int for_first = __shfl_xor_sync(0xffffffff, keys[31 - k], 2 * run - 1);
            int for_last = __shfl_xor_sync(0xffffffff, keys[k], 2 * run - 1);
            keys[k] = keep(keys[k], for_first, lane & run);
            keys[31 - k] = keep(keys[31 - k], for_last, lane & run);
        }
        for (int gap = run / 2; gap > 0; gap /= 2) {
#pragma unroll
            for (int &key : keys)
                key = keep(key, __shfl_xor_sync(0xffffffff, key, gap), lane & gap);
        }
        finish_merge(keys, 32);
    }
    write_line(squares[warp], keys);  // by way of shared memory, so that the stores coalesce
    store_square(squares[warp], out + piece_start(row, cols), piece_length(cols));
}

static void warp_shuffles(const int *in, int *out, int64_t rows, int cols) {
    sort_by_shuffles<<<warp_grid(rows, cols), 32 * WARPS>>>(in, out, rows, cols);
}
