// Rung 3: finish with one block of B before starting on the next.
//
// The block fits in the level 2 cache, so it comes from memory once and serves every row of A.
// That pays when B is larger than the cache. What still limits the inner loop is that it needs two
// loads and a store for each multiply-add.
#include "product.h"

enum { BLOCK_DEPTH = 64, BLOCK_WIDTH = 512 };  // 128 KiB

static void blocks(product p) {
    clear_c(p);
    for (int64_t left = 0; left < p.n; left += BLOCK_WIDTH)
        for (int64_t top = 0; top < p.k; top += BLOCK_DEPTH) {
            int64_t right = least(left + BLOCK_WIDTH, p.n), bottom = least(top + BLOCK_DEPTH, p.k);
            for (int64_t i = 0; i < p.m; i++)
                for (int64_t l = top; l < bottom; l++) {
                    float a = p.a[i * p.k + l];
#pragma omp simd
                    for (int64_t j = left; j < right; j++) p.c[i * p.n + j] += a * p.b[l * p.n + j];
                }
        }
}
