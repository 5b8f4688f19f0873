// Rung 3: each thread loads 16 bytes at a time, and several such loads before it uses the first.
//
// Removes: the wait for memory.
// Remains: bank conflicts. The 32 lanes of a warp hit 32 random bins, which lie in 32 banks. The
//          fullest bank gets three or four of them, and serves them one after another.
#pragma once
#include "block_copies.h"

enum { LOADS = 4 };

// Counts this thread's share of the bytes. Bin b is at bins[b * SPACING].
template <int SPACING>
__device__ inline void count_share(const unsigned char *bytes, int64_t n, unsigned *bins) {
    const int64_t tile = BLOCK * LOADS * sizeof(uint4), tiles = n / tile;
    for (int64_t t = blockIdx.x; t < tiles; t += gridDim.x) {
        const uint4 *mine = (const uint4 *)&bytes[t * tile] + threadIdx.x;
        uint4 loaded[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) loaded[k] = __ldcs(&mine[k * BLOCK]);
#pragma unroll
        for (uint4 v : loaded) {
            const unsigned words[] = {v.x, v.y, v.z, v.w};
#pragma unroll
            for (int b = 0; b < 16; b++)
                atomicAdd(&bins[(words[b / 4] >> b % 4 * 8 & 255) * SPACING], 1u);
        }
    }
    int64_t first = tiles * tile + (int64_t)blockIdx.x * BLOCK + threadIdx.x;  // what is left over
    for (int64_t i = first; i < n; i += (int64_t)gridDim.x * BLOCK)
        atomicAdd(&bins[bytes[i] * SPACING], 1u);
}

__global__ void count_wide(const unsigned char *bytes, int64_t n, unsigned *counts) {
    __shared__ unsigned copy[BINS];
    if (threadIdx.x < BINS) copy[threadIdx.x] = 0;
    __syncthreads();
    count_share<1>(bytes, n, copy);
    __syncthreads();
    if (threadIdx.x < BINS) atomicAdd(&counts[threadIdx.x], copy[threadIdx.x]);
}

static void wide_loads(const unsigned char *bytes, int64_t n, unsigned *counts) {
    count_wide<<<resident_blocks(n), BLOCK>>>(bytes, n, counts);
}
