// Numbers the pairs (i, j) with j < i, row by row: pair k = i (i - 1) / 2 + j.
#ifndef PAIR_INDEX_H
#define PAIR_INDEX_H

#include "../../common/problems/points.h"

// The row that holds pair k. The quadratic formula gives it, but a square root is rounded: in
// float it picks the wrong row from 4,609 points on, and in double from 2^27. So take the root as
// a guess, and let integers have the last word.
LAB_HOST_DEVICE static inline int64_t row_of_pair(int64_t k) {
    int64_t i = (int64_t)((1 + sqrt(8 * (double)k + 1)) / 2);
    while (pairs_of(i) > k) i--;
    while (pairs_of(i + 1) <= k) i++;
    return i;
}

#endif
