// The fast ways of loading move 16 bytes at a time, so each row must start at a multiple of 8
// halves. A matrix whose rows do not is copied first. That is n^2 work beside the product's n^3,
// and every rung that needs it is timed with it.
#pragma once
#include "product.h"

// Whole cache lines, so that no load of a tile's row straddles two of them.
inline int padded_pitch(int cols) { return ceil_div(cols, 64) * 64; }

// A block for each row. A thread gathers eight halves, and writes them in one store.
__global__ void pad_rows(Matrix from, half *to, int pitch) {
    int row = blockIdx.x;
    for (int col = 8 * threadIdx.x; col < from.cols; col += 8 * blockDim.x) {
        alignas(16) half eight[8];
        for (int j = 0; j < 8; j++) eight[j] = element(from, row, col + j);
        *(uint4 *)&to[(int64_t)row * pitch + col] = *(const uint4 *)eight;
    }
}

inline Matrix with_aligned_rows(Matrix m, half *spare) {
    if (m.pitch % 8 == 0 || m.rows == 0) return m;
    int pitch = padded_pitch(m.cols);
    pad_rows<<<m.rows, 128>>>(m, spare, pitch);
    return {spare, m.rows, m.cols, pitch};
}
