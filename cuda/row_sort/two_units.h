// Rung 4: the same kernel, but half of the maxima are worked out as a + b - min(a, b).
//
// Removes: the queue at the integer unit. Multiply-adds go to another unit, which stood idle. So
//          the kernel has more instructions, and takes less time.
// Remains: instruction issue, shared memory and global memory, all three now close to their limits.
#pragma once
#include "warp_transposes.h"

struct MinAndMultiplyAdd {
    unsigned one;  // a kernel's argument, or the compiler would drop the multiplications

    __device__ void operator()(int &low, int &high, int pair) const {
        int smaller = min(low, high);
        unsigned sum = low * one + high;  // it may wrap, and the subtraction then wraps back
        high = pair % 2 ? (int)(smaller * (0 - one) + sum) : max(low, high);
        low = smaller;
    }
};

static void two_units(const int *in, int *out, int64_t rows, int cols) {
    MinAndMultiplyAdd order = {1};
    sort_by_transposes<<<warp_grid(rows, cols), 32 * WARPS>>>(in, out, rows, cols, order);
}
