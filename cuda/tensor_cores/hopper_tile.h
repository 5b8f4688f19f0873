// What the Hopper rungs share. A block sums a tile of 128 x 256, in steps of 64 along k. Each of
// two warp groups holds 64 rows of it, which is 128 registers in every thread.
#pragma once
#include "product.h"
#include "tensor_map.h"

constexpr int HEIGHT = 128, WIDTH = 256, DEPTH = 64;

struct Maps {
    CUtensorMap a, b;

    explicit Maps(const Product &p)
        : a(tensor_map(p.a.data, p.a.rows, p.a.cols, p.a.pitch, HEIGHT)),
          b(tensor_map(p.b.data, p.b.rows, p.b.cols, p.b.pitch, DEPTH)) {}
};

// One step's operands, in boxes of 64 columns. The swizzle repeats every 1024 bytes.
struct alignas(1024) Stage {
    half a[HEIGHT][DEPTH], b[WIDTH / 64][DEPTH][64];

    // One thread calls this. In a cluster of two, each block fetches half of B for both.
    __device__ void start_filling(const Maps &maps, Corner corner, int step, Barrier &full,
                                  int cluster = 1) {
        full.arrive_and_expect(sizeof(Stage));
        tma_load(a, maps.a, corner.row, step * DEPTH, full);
        for (int box = blockIdx.x % cluster; box < WIDTH / 64; box += cluster)
            if (cluster == 1)
                tma_load(b[box], maps.b, step * DEPTH, corner.col + 64 * box, full);
            else
                tma_load_for_both(b[box], maps.b, step * DEPTH, corner.col + 64 * box, full);
    }

    // A whole warp group calls this. It returns at once, while the tensor cores work. Step 0
    // overwrites the sums, so they need no clearing.
    __device__ void start_multiplying(float (&sum)[128], int step) const {
        int top = threadIdx.x / 128 * 64;
        wgmma_begin();
#pragma unroll
        for (int l = 0; l < DEPTH; l += 16)
            wgmma(sum, describe(&a[top][l], 0), describe(b[0][l], sizeof b[0]), step + l > 0);
        wgmma_commit();
    }
};

template <class T> __device__ T &dynamic_shared() {
    extern __shared__ __align__(1024) char hopper_shared[];
    return *(T *)hopper_shared;
}

// A warp holds 16 rows, as 32 results of `mma.sync` side by side.
__device__ inline void store_sums(const Product &p, Corner corner, const float (&sum)[128]) {
    int row = corner.row + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
    int col = corner.col + threadIdx.x % 4 * 2;
#pragma unroll
    for (int j = 0; j < 32; j++) {
        store_two(p, row, col + 8 * j, sum[4 * j], sum[4 * j + 1]);
        store_two(p, row + 8, col + 8 * j, sum[4 * j + 2], sum[4 * j + 3]);
    }
}

template <class Kernel> void allow_shared(Kernel kernel, int bytes) {
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}
