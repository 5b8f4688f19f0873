// Rung 4: Hopper's two engines, at their plainest. One thread asks the TMA for the tiles, and
// `wgmma` multiplies them straight from shared memory.
//
// Removes: the address arithmetic, the edge tests, and the operands' trip through registers.
// Remains: there is one stage, so the two engines take turns.
#pragma once
#include "hopper_tile.h"

struct OneStage {
    Stage stage;
    Barrier full;
};

__global__ void __launch_bounds__(256)
    tma_wgmma_kernel(Product p, const __grid_constant__ Maps maps) {
    auto &[stage, full] = dynamic_shared<OneStage>();
    Corner corner = tile_corner(p, blockIdx.x, HEIGHT, WIDTH);
    if (threadIdx.x == 0) full.init(1);

    float sum[128];
    for (int step = 0; step * DEPTH < p.a.cols; step++) {
        __syncthreads();  // the stage is free
        if (threadIdx.x == 0) stage.start_filling(maps, corner, step, full);
        full.wait(step % 2);
        stage.start_multiplying(sum, step);
        wgmma_wait_for(sum);
    }
    store_sums(p, corner, sum);
}

inline void tma_wgmma(Product p) {
    allow_shared(tma_wgmma_kernel, sizeof(OneStage));
    tma_wgmma_kernel<<<tile_count(p, HEIGHT, WIDTH), 256, sizeof(OneStage)>>>(p, Maps(p));
}
