// The numbers 0 to n - 1, and what compacting, splitting and expanding them must give.
#ifndef PROBLEMS_COMPACT_H
#define PROBLEMS_COMPACT_H

#include "../lab.h"

// Places have 32 bits, and expanding makes the list half as long again.
const int64_t COMPACT_MOST_ITEMS = 2500000000;

enum { KEEP_SEVENTHS, KEEP_SQUARES, KEEP_ALL, KEEP_NONE };

LAB_HOST_DEVICE static inline unsigned counting(int64_t i) { return (unsigned)i; }

// The same numbers in another order: the factor is a prime larger than any n.
LAB_HOST_DEVICE static inline unsigned shuffled(int64_t i, int64_t n) {
    return (unsigned)((2654435761 * i + 12345) % n);
}

struct CompactTest {
    int keep;

    LAB_HOST_DEVICE unsigned operator()(unsigned x) const {
        if (keep == KEEP_SEVENTHS) return x % 7 == 3;
        if (keep != KEEP_SQUARES) return keep == KEEP_ALL;
        unsigned root = (unsigned)lrintf(sqrtf((float)x));
        return root * root == x;
    }
};

static inline int64_t compact_kept(int64_t n, int keep) {
    if (keep == KEEP_SEVENTHS) return (n + 3) / 7;
    if (keep == KEEP_SQUARES) return (int64_t)ceil(sqrt((double)n));
    return keep == KEEP_ALL ? n : 0;
}

// Item k of the list that has the kept numbers first, and then the rest.
LAB_HOST_DEVICE static inline unsigned split_item(int64_t k, int64_t kept, int keep) {
    int64_t rest = k - kept;
    if (keep == KEEP_SEVENTHS) return (unsigned)(rest < 0 ? 7 * k + 3 : rest + (rest + 3) / 6);
    if (keep != KEEP_SQUARES) return (unsigned)k;
    return (unsigned)(rest < 0 ? k * k : rest + 1 + llrint(sqrt((double)(rest + 1))));
}

struct ExpandCount {
    LAB_HOST_DEVICE unsigned operator()(unsigned x) const { return x % 4; }
};

static inline int64_t expand_length(int64_t n) { return n / 4 * 6 + n % 4 * (n % 4 - 1) / 2; }

// 1, 2, 2, 3, 3, 3, then 5, 6, 6, 7, 7, 7, and so on.
LAB_HOST_DEVICE static inline unsigned expand_item(int64_t k) {
    return (unsigned)(k / 6 * 4 + 1 + (k % 6 >= 1) + (k % 6 >= 3));
}

#endif
