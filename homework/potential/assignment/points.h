// The input of every part. The grader uses its own copy of this file.
#ifndef POINTS_H
#define POINTS_H

#include <stdint.h>

// Marks a function that C, the host's C++ and the GPU may all call.
#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

#if LAYOUT_STRUCTS
typedef struct {
    double x, y, z;
} Position;
#endif

// In the Thrust parts, the arrays are in device memory.
typedef struct {
    int64_t n;
#if LAYOUT_STRUCTS
    const Position *at;  // n positions
#else
    const double *x, *y, *z;  // n of each
#endif
#if CHARGES_SPECIES
    const int32_t *species;        // n numbers from 0 to 3
    const double *species_charge;  // 4 charges
#else
    const double *charge;     // n charges
#endif
    double cutoff;
} Points;

#endif
