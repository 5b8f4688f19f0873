// Rung 1: one thread for each element of C, straight from the definition.
//
// Remains: threadIdx.x runs down a column. The 32 threads of a warp then read 32 different rows of
//          A, and memory delivers a sector of 32 bytes for every 4 that are used.
#pragma once
#include "product.h"

__device__ inline void dot_product(const Product &p, int64_t row, int64_t col) {
    if (row >= p.m || col >= p.n) return;
    float sum = 0;
    for (int64_t l = 0; l < p.k; l++) sum += p.a[row * p.k + l] * p.b[l * p.n + col];
    p.c[row * p.n + col] = sum;
}

__global__ void naive_kernel(Product p) {
    Corner corner = tile_corner(p, blockIdx.x, 32, 8);
    dot_product(p, corner.row + threadIdx.x, corner.col + threadIdx.y);
}

inline void naive(Product p) { naive_kernel<<<tile_count(p, 32, 8), dim3(32, 8)>>>(p); }
