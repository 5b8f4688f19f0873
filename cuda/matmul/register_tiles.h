// Rung 4: each thread keeps 8 x 8 elements of C in registers, and the block 128 x 128.
//
// Removes: most shared loads. Eight values of A and eight of B now feed 64 multiply-adds.
// Remains: every load moves just one float, and each takes a turn that could have been arithmetic.
#pragma once
#include "product.h"

// The second bound asks the compiler to use few enough registers for two blocks to share an SM.
__global__ void __launch_bounds__(256, 2) register_tiles_kernel(Product p) {
    __shared__ float a[128][8], b[8][128];
    int x = threadIdx.x % 16, y = threadIdx.x / 16;
    Corner corner = tile_corner(p, blockIdx.x, 128, 128);

    // An array stays in registers only if every index is known at compile time, so the loops over
    // it must unroll. A thread's rows and columns lie 16 apart, which keeps neighbours adjacent.
    float sum[8][8] = {};
    for (int start = 0; start < p.k; start += 8) {
        for (int pass = 0; pass < 4; pass++) {
            int i = pass * 256 + threadIdx.x;
            a[i / 8][i % 8] = element(p.a, p.m, p.k, corner.row + i / 8, start + i % 8);
            b[i / 128][i % 128] = element(p.b, p.k, p.n, start + i / 128, corner.col + i % 128);
        }
        __syncthreads();
        for (int l = 0; l < 8; l++) {
            float from_a[8], from_b[8];
            for (int i = 0; i < 8; i++) from_a[i] = a[y + 16 * i][l];
            for (int j = 0; j < 8; j++) from_b[j] = b[l][x + 16 * j];
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 8; j++) sum[i][j] += from_a[i] * from_b[j];
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) {
            int64_t row = corner.row + y + 16 * i, col = corner.col + x + 16 * j;
            if (row < p.m && col < p.n) p.c[row * p.n + col] = sum[i][j];
        }
}

inline void register_tiles(Product p) {
    register_tiles_kernel<<<tile_count(p, 128, 128), 256>>>(p);
}
