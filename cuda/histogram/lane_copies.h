// Rung 4: 32 copies of the bins, one for each lane, interleaved so that a copy fills one bank.
//
// Removes: every bank conflict, whatever the input. Lane 5 only ever touches bank 5. It shares its
//          copy with lane 5 of the block's other warps, so the additions are still atomic.
// Remains: the bandwidth of the memory.
#pragma once
#include "wide_loads.h"

__global__ void count_by_lane(const unsigned char *bytes, int64_t n, unsigned *counts) {
    __shared__ unsigned copies[BINS * 32];
    unsigned lane = threadIdx.x % 32;
    for (int i = threadIdx.x; i < BINS * 32; i += BLOCK) copies[i] = 0;
    __syncthreads();
    count_share<32>(bytes, n, &copies[lane]);
    __syncthreads();  // all have counted
    if (threadIdx.x >= BINS) return;
    unsigned count = 0;  // each lane starts at its own bank, so this has no conflicts either
    for (int k = 0; k < 32; k++) count += copies[threadIdx.x * 32 + (lane + k) % 32];
    atomicAdd(&counts[threadIdx.x], count);
}

static void lane_copies(const unsigned char *bytes, int64_t n, unsigned *counts) {
    count_by_lane<<<resident_blocks(n), BLOCK>>>(bytes, n, counts);
}
