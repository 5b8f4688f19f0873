// Rung 3: the block walks along k, with 16 x 16 tiles of A and B in shared memory.
//
// Removes: 15 of every 16 global loads, since 16 threads use what each one fetches.
// Remains: two loads from shared memory for every multiply-add.
#pragma once
#include "product.h"

__global__ void shared_tiles_kernel(Product p) {
    __shared__ float a[16][16], b[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    Corner corner = tile_corner(p, blockIdx.x, 16, 16);
    int64_t row = corner.row + y, col = corner.col + x;

    float sum = 0;
    for (int start = 0; start < p.k; start += 16) {
        a[y][x] = element(p.a, p.m, p.k, row, start + x);
        b[y][x] = element(p.b, p.k, p.n, start + y, col);
        __syncthreads();  // the tiles are complete
        for (int l = 0; l < 16; l++) sum += a[y][l] * b[l][x];
        __syncthreads();  // everyone has used them, so they may be overwritten
    }
    if (row < p.m && col < p.n) p.c[row * p.n + col] = sum;
}

inline void shared_tiles(Product p) {
    shared_tiles_kernel<<<tile_count(p, 16, 16), dim3(16, 16)>>>(p);
}
