// Rung 2: the same arithmetic, with x and y swapped.
//
// Removes: scattered reads. A warp now lies along a row of C, so it reads one element of A and 32
//          neighbours in B, which come in a single request.
// Remains: two loads from global memory for every multiply-add.
#pragma once
#include "naive.h"

__global__ void coalesced_kernel(Product p) {
    Corner corner = tile_corner(p, blockIdx.x, 8, 32);
    dot_product(p, corner.row + threadIdx.y, corner.col + threadIdx.x);
}

inline void coalesced(Product p) { coalesced_kernel<<<tile_count(p, 8, 32), dim3(32, 8)>>>(p); }
