// Rung 1: each thread moves its items straight to their places.
//
// Remains: a warp reads along a row, which coalesces into 4 sectors of 32 bytes. But it writes down
//          a column, 4 bytes into each of 32 sectors.
#pragma once
#include "tiles.h"

__global__ void move_directly(Matrices m, unsigned across) {
    Corner tile = tile_across(across, 32);
    for (int y = threadIdx.y; y < 32; y += 8) {
        int64_t row = tile.row + y, col = tile.col + threadIdx.x;
        if (row < m.rows && col < m.cols) m.out[col * m.rows + row] = m.in[row * m.cols + col];
    }
}

static void naive(Matrices m) { launch_small_tiles(move_directly, m); }
