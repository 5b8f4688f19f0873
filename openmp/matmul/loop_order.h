// Rung 2: swap the two inner loops.
//
// The inner loop now runs along a row of B and a row of C. It uses all of every cache line, and
// its iterations are independent, so they become vector instructions. But each row of C still
// reads the whole of B, which may be far larger than the cache.
#include "product.h"

static void loop_order(product p) {
    clear_c(p);
    for (int64_t i = 0; i < p.m; i++)
        for (int64_t l = 0; l < p.k; l++) {
            float a = p.a[i * p.k + l];
#pragma omp simd
            for (int64_t j = 0; j < p.n; j++) p.c[i * p.n + j] += a * p.b[l * p.n + j];
        }
}
