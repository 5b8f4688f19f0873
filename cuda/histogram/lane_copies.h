// Rung 4: 32 copies of the bins, one for each lane, interleaved so that a copy fills one bank.
//
// Removes: every bank conflict, whatever the input. Lane 5 only ever touches bank 5. It shares its
//          copy with lane 5 of the block's other warps, so the additions are still atomic.
// Remains: the bandwidth of the memory.
#pragma once
#include "wide_loads.h"

__global__ void count_by_lane(const unsigned char *bytes, int64_t n, unsigned *counts) {
    __shared__ unsigned bins[BINS][32];
    unsigned lane = threadIdx.x % 32;
    for (int bin = threadIdx.x / 32; bin < BINS; bin += BLOCK / 32) bins[bin][lane] = 0;
    __syncthreads();
    count_share(bytes, n, bins);
    __syncthreads();  // all have counted
    if (threadIdx.x >= BINS) return;
    unsigned count = 0;  // each lane starts at its own bank, so this has no conflicts either
    for (int k = 0; k < 32; k++) count += bins[threadIdx.x][(lane + k) % 32];
    atomicAdd(&counts[threadIdx.x], count);
}

static void lane_copies(const unsigned char *bytes, int64_t n, unsigned *counts) {
    count_by_lane<<<resident_blocks(n), BLOCK>>>(bytes, n, counts);
}
