// Numbers the pairs, so that one loop can visit them all. The flat parts use it.
#include "points.h"
#include <math.h>

typedef struct {
    int64_t i, j;
} Pair;

// Pair number k = i (i - 1) / 2 + j, where 0 <= j < i and k < 2^60.
HOST_DEVICE static inline Pair pair_at(int64_t k) {
#if STARTER
    // TODO: find i and j from k, without a loop over all the rows before.
    Pair pair = {1, 0};
#else
    // A double holds only 53 bits, so the root can be one off. Whole numbers then settle it.
    int64_t i = (int64_t)((1 + sqrt(1 + 8 * (double)k)) / 2);
    while (i * (i - 1) / 2 > k) i--;
    while (i * (i + 1) / 2 <= k) i++;
    Pair pair = {i, k - i * (i - 1) / 2};
#endif
    return pair;
}
