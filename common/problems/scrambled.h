// Inputs in no useful order, whose sorted form is known.
#ifndef PROBLEMS_SCRAMBLED_H
#define PROBLEMS_SCRAMBLED_H

#include "../lab.h"

#define SCRAMBLED_MAX ((int64_t)1 << 31)

// As i runs from 0 to n - 1, this takes each of those values once: the factor is a prime above
// every n, so it has no divisor in common with any.
static inline int64_t scrambled(int64_t i, int64_t n) { return (2654435761 * i + 12345) % n; }

// The whole part of the square root, exact below 2^52. It is b for 2b + 1 values of i.
static inline int64_t whole_root(int64_t i) { return (int64_t)sqrt((double)i); }

#endif
