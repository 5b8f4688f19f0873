// The multiples of 2 and the multiples of 3: whatever is made from the two repeats every 6.
#ifndef PROBLEMS_MULTIPLES_H
#define PROBLEMS_MULTIPLES_H

#include "../lab.h"

// A rising sequence, given by its items below 6.
typedef struct {
    int count, item[5];
} sixes;

static const sixes TWOS = {3, {0, 2, 4}}, THREES = {2, {0, 3}}, TWOS_OR_THREES = {4, {0, 2, 3, 4}};

static inline int64_t sixes_item(sixes s, int64_t k) {
    return k / s.count * 6 + s.item[k % s.count];
}

// How many of its items are below n.
static inline int64_t sixes_below(sixes s, int64_t n) {
    int64_t total = n / 6 * s.count;
    for (int i = 0; i < s.count; i++) total += s.item[i] < n % 6;
    return total;
}

#endif
