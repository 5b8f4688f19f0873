// Rung 6: one block stays on each SM and takes tile after tile. Its producer runs ahead into the
// next tile while the consumers store the last, and they hand those stores to the TMA. The tiles
// are visited in bands, so that those in progress share their rows and columns in the L2 cache.
//
// Removes: the empty ring at the start of each tile, and much of the wait at its end.
// Remains: every block fetches all its operands from L2 by itself.
#pragma once
#include "producer_consumer.h"

// Down a band of 2048 rows, column by column; then the next band.
__device__ inline Corner banded_corner(const Product &p, int tile, int height) {
    int down = ceil_div(p.a.rows, height), across = ceil_div(p.b.cols, WIDTH), band = 2048 / height;
    int top = tile / (band * across) * band, within = tile % (band * across);
    int high = min(band, down - top);
    return {(top + within % high) * height, within / high * WIDTH};
}

// A warp's way out: two boxes of 16 x 32 sums. The TMA empties one while the warp fills the other.
struct alignas(1024) Outbox {
    float box[2][16][32];

    __device__ void store(const Product &p, const CUtensorMap &c_map, Corner corner,
                          const float (&sum)[128]) {
        int lane = threadIdx.x % 32, row = lane / 4, top = corner.row + threadIdx.x / 32 * 16;
#pragma unroll
        for (int i = 0; i < WIDTH / 32; i++) {
            auto &out = box[i % 2];
            if (lane == 0) tma_wait_for_stores<1>();
            __syncwarp();
#pragma unroll
            for (int j = 0; j < 4; j++) {
                const float *s = &sum[16 * i + 4 * j];
                int col = (8 * j + lane % 4 * 2) ^ (4 * row);  // the swizzle that the TMA undoes
                *(float2 *)&out[row][col] = make_float2(s[0], s[1]);
                *(float2 *)&out[row + 8][col] = make_float2(s[2], s[3]);
            }
            tma_fence();
            __syncwarp();
            int n = p.b.cols, left = corner.col + 32 * i;
            if (n % 4 == 0) {
                if (lane == 0) tma_store(c_map, top, left, out);
            } else if (left + lane < n) {  // the TMA cannot write unaligned rows, so the warp does
                float *to = &p.c[(int64_t)top * n + left + lane];
#pragma unroll
                for (int r = 0; r < 16; r++)
                    if (top + r < p.a.rows) to[(int64_t)r * n] = out[r][lane ^ (r % 8 * 4)];
            }
        }
    }
};

template <int CLUSTER> struct PersistentShared {
    Outbox outbox[CONSUMERS / 32];
    Ring<CLUSTER> ring;
};

// The blocks of a cluster take tiles that lie one above the other.
template <int CLUSTER>
__global__ void __launch_bounds__(THREADS)
    persistent_kernel(Product p, int tiles, const __grid_constant__ Maps maps,
                      const __grid_constant__ CUtensorMap c_map) {
    auto &[outbox, ring] = dynamic_shared<PersistentShared<CLUSTER>>();
    ring.init();
    int steps = ceil_div(p.a.cols, DEPTH);
    unsigned turn = 0;
    for (int tile = blockIdx.x / CLUSTER; tile < tiles; tile += gridDim.x / CLUSTER) {
        Corner corner = banded_corner(p, tile, CLUSTER * HEIGHT);
        corner.row += blockIdx.x % CLUSTER * HEIGHT;
        if (threadIdx.x < CONSUMERS) {
            float sum[128];
            ring.consume(sum, steps, turn);
            outbox[threadIdx.x / 32].store(p, c_map, corner, sum);
        } else if (threadIdx.x == CONSUMERS) {
            ring.produce(maps, corner, steps, turn);
        }
    }
    // Shared memory must outlive the stores that read it, and the other block's last arrivals.
    tma_wait_for_stores<0>();
    __syncwarp();
    if (CLUSTER > 1) sync_cluster();
}

inline CUtensorMap output_map(const Product &p) {
    int n = p.b.cols;
    return n % 4 == 0 ? tensor_map(p.c, p.a.rows, n, n, 16) : CUtensorMap{};
}

inline void persistent(Product p) {
    constexpr int BYTES = sizeof(PersistentShared<1>);
    allow_shared(persistent_kernel<1>, BYTES);
    int tiles = (int)tile_count(p, HEIGHT, WIDTH);
    int blocks = min(tiles, lab_gpu_attribute(cudaDevAttrMultiProcessorCount));
    persistent_kernel<1><<<blocks, THREADS, BYTES>>>(p, tiles, Maps(p), output_map(p));
}
