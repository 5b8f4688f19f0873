// Rung 1: the definition, as written in any textbook.
//
// The inner loop walks down a column of B. Each step lands on another cache line and uses one
// float of its sixteen, and each addition must wait for the one before.
#include "product.h"

static void naive(product p) {
    for (int64_t i = 0; i < p.m; i++)
        for (int64_t j = 0; j < p.n; j++) {
            float sum = 0;
            for (int64_t l = 0; l < p.k; l++) sum += p.a[i * p.k + l] * p.b[l * p.n + j];
            p.c[i * p.n + j] = sum;
        }
}
