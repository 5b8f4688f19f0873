// Rung 7: share out the last wave by work instead of by tiles. Its tiles' steps along k are laid
// end to end and cut into one equal share for each block of a wave. A share may end inside a tile,
// so blocks write partial tiles, and a second kernel adds those up, always in the same order.
//
// Removes: the idle SMs of the last wave, which in a small product are most of them.
// Remains: an SM issues one instruction at a time to each of its four parts, and the loads, few
//          as they are, take their turns from the multiply-adds.
#pragma once
#include "pipeline.h"

struct Plan {
    int whole;       // tiles in the full waves, each done by one block
    int steps;       // along k, in one tile
    int split;       // tiles in the last wave
    int share;       // steps for each block of the last wave
    float *partial;  // what share s adds to split tile t is tile number s + t here
};

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM) stream_k_kernel(Packed p, Plan plan) {
    int s = (int)blockIdx.x - plan.whole;  // negative in the full waves
    int at = s < 0 ? 0 : s * plan.share;
    int end = s < 0 ? plan.steps : min(at + plan.share, plan.split * plan.steps);
    while (at < end) {
        int t = at / plan.steps, first = at % plan.steps;
        int last = min(plan.steps, first + end - at);
        Corner corner = tile_corner(p, s < 0 ? blockIdx.x : plan.whole + t, TILE, TILE);
        ThreadTile tile;
        accumulate(p, corner, first * DEPTH, min(last * DEPTH, p.k), tile);
        if (s < 0)
            tile.store(p.c, p.m, p.n, corner);
        else
            tile.store(plan.partial + (s + t) * TILE * TILE, TILE, TILE, {0, 0});
        at += last - first;
        __syncthreads();  // the next piece refills the ring
    }
}

__global__ void add_partial_tiles(Product p, Plan plan) {
    int t = blockIdx.y, i = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
    float4 sum = make_float4(0, 0, 0, 0);
    for (int s = t * plan.steps / plan.share; s * plan.share < (t + 1) * plan.steps; s++) {
        float4 part = *(const float4 *)&plan.partial[(s + t) * TILE * TILE + i];
        sum = make_float4(sum.x + part.x, sum.y + part.y, sum.z + part.z, sum.w + part.w);
    }
    Corner corner = tile_corner(p, plan.whole + t, TILE, TILE);
    store_four(p.c, p.m, p.n, (int)corner.row + i / TILE, (int)corner.col + i % TILE, sum);
}

inline int blocks_in_a_wave() {
    return BLOCKS_PER_SM * lab_gpu_attribute(cudaDevAttrMultiProcessorCount);
}

inline size_t stream_k_workspace_bytes() {
    return 2 * sizeof(float) * blocks_in_a_wave() * TILE * TILE;
}

inline void stream_k(Packed p, float *workspace) {
    int wave = blocks_in_a_wave(), tiles = (int)tile_count(p, TILE, TILE);
    int steps = (int)lab_blocks(p.k, DEPTH), split = tiles % wave;
    int share = (int)lab_blocks(split * steps, wave);
    // Partial tiles cost about as much as a hundred terms along k. Split only to save more.
    if ((steps - share) * DEPTH < 128) return pipeline(p);

    Plan plan = {tiles - split, steps, split, share, workspace};
    stream_k_kernel<<<plan.whole + (split * steps + share - 1) / share, THREADS>>>(p, plan);
    if (split) add_partial_tiles<<<dim3(TILE * TILE / 1024, split), 256>>>(p, plan);
}
