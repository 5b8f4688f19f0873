// The input of the scan. The grader uses its own copy of this file.
#pragma once
#include <stdint.h>

// The arrays are in device memory. Pass the struct by value, to a kernel or a function object.
struct Series {
    int64_t n;
    const int32_t *x;  // n values
#if SEGMENTS_FLAGS
    const uint8_t *flag;  // n flags: 1 at the lowest index of each segment, else 0
#elif SEGMENTS_KEYS
    const int32_t *key;  // n keys: a segment is a run of equal ones
#else
    int64_t length;  // of each segment but the last, which may be shorter
#endif
};
