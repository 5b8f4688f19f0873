// A table of keys whose sorted form is known. Each row is a shuffle of a rising sequence that spans
// the whole range of an int, with negative keys and ties. No two rows are alike.
#ifndef PROBLEMS_ROW_SORT_H
#define PROBLEMS_ROW_SORT_H

#include "../lab.h"

// The key that belongs at place `rank` of a sorted row. The range of an int is cut into `cols`
// equal steps, and each key lies somewhere in its own. Every fifth repeats the one before.
LAB_HOST_DEVICE static inline int row_sort_sorted(int64_t row, int64_t rank, int64_t cols) {
    int64_t step = ((int64_t)1 << 32) / cols;
    if (rank % 5 == 4) rank--;
    return (int)(INT32_MIN + rank * step + (int64_t)(lab_hash(row * cols + rank) % step));
}

// The unsorted key at (row, col). Each round maps the numbers up to `mask` one to one, so repeating
// them until the result is a valid place gives a shuffle.
LAB_HOST_DEVICE static inline int row_sort_key(int64_t row, int64_t col, int64_t cols) {
    int bits = 1;
    while (((int64_t)1 << bits) < cols) bits++;
    uint64_t mask = ((uint64_t)1 << bits) - 1, seed = lab_hash(row), rank = col;
    do {
        for (int round = 0; round < 3; round++) {
            rank = (rank * 0x9e3779b1u + (seed >> 16 * round)) & mask;
            rank ^= rank >> (bits + 1) / 2;
        }
    } while (rank >= (uint64_t)cols);
    return row_sort_sorted(row, (int64_t)rank, cols);
}

#endif
