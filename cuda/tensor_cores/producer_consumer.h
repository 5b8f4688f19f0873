// Rung 5: warps with different jobs. One producer thread keeps a ring of stages filled, and two
// consumer warp groups empty it. Two barriers for each stage say when it is full and when it is
// empty again, so no one waits for anything but the stage that it needs next.
//
// Removes: the taking of turns.
// Remains: the tensor cores idle while a block fills its ring at the start, and while it stores
//          its sums at the end.
#pragma once
#include "hopper_tile.h"

constexpr int STAGES = 4, CONSUMERS = 256, THREADS = CONSUMERS + 32;

// Each side counts its own turns. Turn t uses stage t % STAGES, on lap t / STAGES of the ring.
// CLUSTER is 1 until the last rung.
template <int CLUSTER> struct Ring {
    Stage stage[STAGES];
    Barrier full[STAGES], empty[STAGES];

    __device__ void init() {
        for (int s = 0; s < STAGES && threadIdx.x == 0; s++) {
            full[s].init(1);
            empty[s].init(CLUSTER * CONSUMERS / 32);
        }
        if (CLUSTER == 1)
            __syncthreads();
        else
            sync_cluster();
    }

    __device__ void produce(const Maps &maps, Corner corner, int steps, unsigned &turn) {
        for (int step = 0; step < steps; step++, turn++) {
            unsigned s = turn % STAGES, lap = turn / STAGES;
            empty[s].wait((lap + 1) % 2);  // the consumers have finished the lap before
            stage[s].start_filling(maps, corner, step, full[s], CLUSTER);
        }
    }

    // One lane of each warp tells each producer that fills this block's stages.
    __device__ void release(unsigned turn) {
        if (threadIdx.x % 32 < CLUSTER) empty[turn % STAGES].arrive_in(threadIdx.x % 32);
    }

    // It starts each step before it waits for the one before, so the tensor cores never run dry.
    __device__ void consume(float (&sum)[128], int steps, unsigned &turn) {
        for (int step = 0; step < steps; step++, turn++) {
            full[turn % STAGES].wait(turn / STAGES % 2);
            stage[turn % STAGES].start_multiplying(sum, step);
            wgmma_wait_for_earlier();
            if (step > 0) release(turn - 1);
        }
        wgmma_wait_for(sum);
        release(turn - 1);
    }
};

__global__ void __launch_bounds__(THREADS)
    producer_consumer_kernel(Product p, const __grid_constant__ Maps maps) {
    auto &ring = dynamic_shared<Ring<1>>();
    ring.init();
    Corner corner = tile_corner(p, blockIdx.x, HEIGHT, WIDTH);
    int steps = ceil_div(p.a.cols, DEPTH);
    unsigned turn = 0;
    if (threadIdx.x < CONSUMERS) {
        float sum[128];
        ring.consume(sum, steps, turn);
        store_sums(p, corner, sum);
    } else if (threadIdx.x == CONSUMERS) {
        ring.produce(maps, corner, steps, turn);
    }
}

inline void producer_consumer(Product p) {
    allow_shared(producer_consumer_kernel, sizeof(Ring<1>));
    producer_consumer_kernel<<<tile_count(p, HEIGHT, WIDTH), THREADS, sizeof(Ring<1>)>>>(p,
                                                                                         Maps(p));
}
