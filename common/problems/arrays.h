// Fills and checks an array in device memory from the host, by any host function of the index.
// Both work through a small buffer. For gigabytes of data, device_array.h is quicker.
#ifndef PROBLEMS_ARRAYS_H
#define PROBLEMS_ARRAYS_H

#include "../lab.h"

enum { ARRAY_PIECE = 1 << 20 };

template <class T, class Formula> static void array_fill(T *d_array, int64_t n, Formula value) {
    T *piece = LAB_ALLOC(T, n < ARRAY_PIECE ? n : (int64_t)ARRAY_PIECE);
    for (int64_t first = 0, count = 0; first < n; first += count) {
        for (count = 0; count < ARRAY_PIECE && first + count < n; count++)
            piece[count] = (T)value(first + count);
        CUDA_CHECK(cudaMemcpy(d_array + first, piece, count * sizeof(T), cudaMemcpyHostToDevice));
    }
    free(piece);
}

// Gives the row two checks: how many elements are `wrong`, and the value of the `last`.
// The formula is called once for each index, in order. Returns the largest error.
template <class T, class Formula>
static double array_check(const T *d_array, int64_t n, Formula expected, double tolerance = 0) {
    T *piece = LAB_ALLOC(T, n < ARRAY_PIECE ? n : (int64_t)ARRAY_PIECE);
    int64_t wrong = 0;
    double value = 0, wanted = 0, worst = 0;
    for (int64_t first = 0; first < n; first += ARRAY_PIECE) {
        int64_t count = n - first < ARRAY_PIECE ? n - first : (int64_t)ARRAY_PIECE;
        CUDA_CHECK(cudaMemcpy(piece, d_array + first, count * sizeof(T), cudaMemcpyDeviceToHost));
        for (int64_t i = 0; i < count; i++) {
            value = (double)piece[i];
            wanted = (double)expected(first + i);
            wrong += !lab_within(value, wanted, tolerance);
            if (fabs(value - wanted) > worst) worst = fabs(value - wanted);
        }
    }
    free(piece);
    lab_equal("wrong", wrong, 0);
    if (n > 0) lab_near("last", value, wanted, tolerance);
    return worst;
}

#endif
