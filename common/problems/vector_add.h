// Inputs for c = a + b whose sums are whole numbers below 2^24, which a float holds exactly.
// The pair of them repeats only after 16.7 million items, so a wrong index shows.
#ifndef PROBLEMS_VECTOR_ADD_H
#define PROBLEMS_VECTOR_ADD_H

#include "../lab.h"

static inline void vector_add_fill(float *a, float *b, int64_t n) {
    for (int64_t i = 0; i < n; i++) {
        a[i] = (float)(i % 4093);
        b[i] = (float)(4096 * (i % 4091) + 1);
    }
}

static inline int64_t vector_add_expected(int64_t i) { return i % 4093 + 4096 * (i % 4091) + 1; }

static inline void vector_add_check(const float *c, int64_t n) {
    int64_t wrong = 0;
    for (int64_t i = 0; i < n; i++) wrong += c[i] != (float)vector_add_expected(i);
    lab_equal("wrong", wrong, 0);
    if (n > 0) lab_near("last", c[n - 1], (double)vector_add_expected(n - 1), 0);
}

#endif
