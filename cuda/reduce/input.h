// Three inputs of whole numbers, with their sums and their counts of odd items. A double holds
// every partial sum exactly, in any order, so one lost item in a billion shows.
#pragma once

enum { HASHED, ONES, SQUARES };

__host__ __device__ static inline int64_t step(int64_t i) { return (int64_t)(lab_hash(i) % 512); }

// The hashed items look random, but their sum telescopes. Every seventh is odd.
__host__ __device__ static inline float item(int64_t i, int input) {
    if (input == ONES) return 1;
    if (input == SQUARES) return (float)((i + 1) * (i + 1));
    return (float)(1024 + 2 * (step(i + 1) - step(i)) + (i % 7 == 3));
}

static int64_t odd_items(int64_t n, int input) {
    return input == ONES ? n : input == SQUARES ? (n + 1) / 2 : (n + 3) / 7;
}

static int64_t exact_sum(int64_t n, int input) {
    if (input == ONES) return n;
    if (input == SQUARES) return n * (n + 1) * (2 * n + 1) / 6;
    return 1024 * n + 2 * (step(n) - step(0)) + odd_items(n, input);
}
