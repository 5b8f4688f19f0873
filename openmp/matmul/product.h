// What every rung is given.
#ifndef PRODUCT_H
#define PRODUCT_H

#include "../../common/lab.h"

// C = A B, with A of m x k and B of k x n, each stored row by row.
typedef struct {
    int64_t m, k, n;
    const float *a, *b;
    float *c;
    float *packed_a, *packed_b;  // room for the rungs that copy their inputs
} product;

static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static inline void clear_c(product p) { memset(p.c, 0, p.m * p.n * sizeof *p.c); }

#endif
