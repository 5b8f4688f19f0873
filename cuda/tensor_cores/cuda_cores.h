// Rung 1: the starting point, with no tensor cores. Shared tiles, and 4 x 4 sums for each thread.
//
// Remains: an instruction does one multiply-add for each lane, however few bits the inputs have.
#pragma once
#include "product.h"

__global__ void cuda_cores_kernel(Product p) {
    __shared__ float a[64][16], b[16][64];
    int x = threadIdx.x % 16, y = threadIdx.x / 16;
    Corner corner = tile_corner(p, blockIdx.x, 64, 64);

    float sum[4][4] = {};
    for (int start = 0; start < p.a.cols; start += 16) {
        for (int i = 0; i < 64; i += 16) {
            a[y + i][x] = __half2float(element(p.a, corner.row + y + i, start + x));
            b[y][x + i] = __half2float(element(p.b, start + y, corner.col + x + i));
        }
        __syncthreads();
        for (int l = 0; l < 16; l++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) sum[i][j] += a[y + 16 * i][l] * b[l][4 * x + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j += 2)
            store_two(p, corner.row + y + 16 * i, corner.col + 4 * x + j, sum[i][j], sum[i][j + 1]);
}

inline void cuda_cores(Product p) { cuda_cores_kernel<<<tile_count(p, 64, 64), 256>>>(p); }
