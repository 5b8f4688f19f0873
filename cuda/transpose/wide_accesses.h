// Rung 4: tiles of 64 x 64, moved 16 bytes at a time, in the order that suits the writes.
//
// Removes: the wait for memory. A thread starts all its loads, 64 bytes, before it uses any.
// Remains: a wide access must be aligned, so it needs sides that are multiples of 4. With other
//          sides the accesses are narrow again, and, much worse, each piece of an output row starts
//          and ends within a sector, which two blocks then write a part each.
#pragma once
#include "tiles.h"

enum { SIDE = 64, THREADS = 256 };

// A Pack is what a thread moves at once: a uint4, or one unsigned.
template <class Pack> __global__ void move_packs(Matrices m, unsigned down) {
    const int width = sizeof(Pack) / 4;
    const int in_line = SIDE / width, step = THREADS / in_line, turns = SIDE / step;
    __shared__ unsigned items[SIDE][SIDE + 1];
    Corner tile = tile_down(down, SIDE);
    int x = threadIdx.x % in_line * width, y = threadIdx.x / in_line;

    Pack loaded[turns] = {};
    int64_t from = (tile.row + y) * m.cols + tile.col + x;
#pragma unroll
    for (int k = 0; k < turns; k++, from += step * m.cols)
        if (tile.row + y + k * step < m.rows && tile.col + x < m.cols)
            loaded[k] = *(const Pack *)&m.in[from];
#pragma unroll
    for (int k = 0; k < turns; k++)
        for (int i = 0; i < width; i++) items[y + k * step][x + i] = ((unsigned *)&loaded[k])[i];
    __syncthreads();

    int64_t to = (tile.col + y) * m.rows + tile.row + x;
#pragma unroll
    for (int k = 0; k < turns; k++, to += step * m.rows) {
        Pack pack;
        for (int i = 0; i < width; i++) ((unsigned *)&pack)[i] = items[x + i][y + k * step];
        if (tile.col + y + k * step < m.cols && tile.row + x < m.rows)
            __stwb((Pack *)&m.out[to], pack);  // a plain store, but one that nvcc cannot split
    }
}

static void wide_accesses(Matrices m) {
    unsigned down = lab_blocks(m.rows, SIDE);
    unsigned blocks = lab_blocks((int64_t)down * lab_blocks(m.cols, SIDE), 1);
    if (m.rows % 4 == 0 && m.cols % 4 == 0)
        move_packs<uint4><<<blocks, THREADS>>>(m, down);
    else
        move_packs<unsigned><<<blocks, THREADS>>>(m, down);
}
