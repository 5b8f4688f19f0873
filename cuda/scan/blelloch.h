// Rung 2: Blelloch's scan. Sums go up a tree, as in a reduction, and prefixes come back down it.
//
// Removes: the extra work. There are 2n additions, and half as many threads.
// Remains: twice as many steps, each with a barrier and most with few threads at work, so it gains
//          little. And every item still crosses the memory bus four times.
#pragma once
#include "add_offsets.h"

// The tree's strides are powers of two. Skipping a word in every 32 spreads them over the banks.
__device__ inline int spread(int i) { return i + i / 32; }

__global__ void scan_by_tree(const unsigned *in, unsigned *out, int64_t n, unsigned *totals) {
    __shared__ unsigned node[PIECE + PIECE / 32];
    int t = threadIdx.x, u = t + PIECE / 2;
    int64_t first = (int64_t)blockIdx.x * PIECE;
    unsigned a = first + t < n ? in[first + t] : 0, b = first + u < n ? in[first + u] : 0;
    node[spread(t)] = a;
    node[spread(u)] = b;
    for (int gap = 1; gap < PIECE; gap *= 2) {  // up: a node holds the sum of the leaves below it
        __syncthreads();
        int right = 2 * gap * (t + 1) - 1;
        if (right < PIECE) node[spread(right)] += node[spread(right - gap)];
    }
    if (t == 0) {
        totals[blockIdx.x] = node[spread(PIECE - 1)];
        node[spread(PIECE - 1)] = 0;
    }
    for (int gap = PIECE / 2; gap > 0; gap /= 2) {  // down: the sum of the leaves before it
        int right = 2 * gap * (t + 1) - 1;
        if (right < PIECE) {
            unsigned before = node[spread(right)], left_sum = node[spread(right - gap)];
            node[spread(right - gap)] = before;
            node[spread(right)] = before + left_sum;
        }
        __syncthreads();
    }
    if (first + t < n) out[first + t] = node[spread(t)] + a;  // an inclusive scan counts the item
    if (first + u < n) out[first + u] = node[spread(u)] + b;
}

static void blelloch(const unsigned *in, unsigned *out, int64_t n, void *work) {
    scan_in_pieces(scan_by_tree, PIECE / 2, in, out, n, (unsigned *)work);
}
