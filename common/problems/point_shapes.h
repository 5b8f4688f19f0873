// Sets of n points whose energy, the sum over all pairs of 1 / distance, is known beforehand.
// Each formula costs about n operations, where the sum itself costs n^2 / 2.
#ifndef PROBLEMS_POINT_SHAPES_H
#define PROBLEMS_POINT_SHAPES_H

#include "../lab.h"

typedef struct {
    double x, y, z;
} point;

// Kahan's sum: what one addition rounds away is put back into the next.
typedef struct {
    double sum, excess;
} kahan;

static inline void kahan_add(kahan *total, double term) {
    term -= total->excess;
    double sum = total->sum + term;
    total->excess = (sum - total->sum) - term;
    total->sum = sum;
}

// Unit steps along a line. n - d pairs are d apart, which gives n (H_n - 1).
static inline double shape_line(point *p, int64_t n) {
    kahan energy = {0, 0};
    for (int64_t i = 0; i < n; i++) p[i] = (point){(double)i, 0, 0};
    for (int64_t d = 1; d < n; d++) kahan_add(&energy, (double)(n - d) / (double)d);
    return energy.sum;
}

// A regular polygon of radius 1. Corners k steps apart are 2 sin(pi k / n) apart.
static inline double shape_ring(point *p, int64_t n) {
    kahan energy = {0, 0};
    for (int64_t k = 0; k < n; k++) {
        double angle = 2 * M_PI * (double)k / (double)n;
        p[k] = (point){cos(angle), sin(angle), 0};
        double steps = (double)(k < n - k ? k : n - k);
        if (k > 0) kahan_add(&energy, (double)n / (4 * sin(M_PI * steps / (double)n)));
    }
    return energy.sum;
}

// The lattice points with from[k] <= coordinate k < to[k].
typedef struct {
    int64_t from[3], to[3];
} lattice_box;

// Along one axis, how many places of box a are in box b after a move of d.
static inline double lattice_overlap(lattice_box a, lattice_box b, int axis, int64_t d) {
    int64_t from = a.from[axis] + d > b.from[axis] ? a.from[axis] + d : b.from[axis];
    int64_t to = a.to[axis] + d < b.to[axis] ? a.to[axis] + d : b.to[axis];
    return to > from ? (double)(to - from) : 0;
}

// Pairs with the same displacement have the same distance, so count them rather than visit them.
static inline double lattice_between(lattice_box a, lattice_box b) {
    kahan energy = {0, 0};
    for (int64_t x = b.from[0] - a.to[0] + 1; x < b.to[0] - a.from[0]; x++)
        for (int64_t y = b.from[1] - a.to[1] + 1; y < b.to[1] - a.from[1]; y++)
            for (int64_t z = b.from[2] - a.to[2] + 1; z < b.to[2] - a.from[2]; z++) {
                double pairs = lattice_overlap(a, b, 0, x) * lattice_overlap(a, b, 1, y) *
                               lattice_overlap(a, b, 2, z);
                if (x || y || z) kahan_add(&energy, pairs / sqrt((double)(x * x + y * y + z * z)));
            }
    return energy.sum;
}

// The base of a box of exactly n points, such as 30 x 40 x 50, if one is at most twice as high as
// it is wide. Otherwise the base of the smallest cube that holds them.
static inline void lattice_base(int64_t n, int64_t *a, int64_t *b) {
    int64_t side = 1;
    while (side * side * side < n) side++;
    for (*a = side; *a > 0; --*a)
        for (*b = 2 * *a; *b >= *a; --*b)
            if (n % (*a * *b) == 0 && n / (*a * *b) >= *b && n / (*a * *b) <= 2 * *a) return;
    *a = *b = side;
}

// A cubic lattice with unit steps, filled in order: whole layers, whole rows, and part of a row.
static inline double shape_lattice(point *p, int64_t n) {
    int64_t a, b;
    lattice_base(n, &a, &b);
    for (int64_t i = 0; i < n; i++) {
        int64_t row = i / a, layer = row / b;
        p[i] = (point){(double)(i % a), (double)(row % b), (double)layer};
    }
    int64_t layers = n / (a * b), rows = n / a % b;
    const lattice_box box[3] = {{{0, 0, 0}, {a, b, layers}},
                                {{0, 0, layers}, {a, rows, layers + 1}},
                                {{0, rows, layers}, {n % a, rows + 1, layers + 1}}};
    double twice = 0;
    for (int i = 0; i < 9; i++) twice += lattice_between(box[i / 3], box[i % 3]);
    return twice / 2;
}

// Random points in the unit cube. This is only the mean energy of all such sets.
static inline double shape_cube(point *p, int64_t n) {
    for (int64_t i = 0; i < n; i++)
        p[i] = (point){lab_uniform(3 * i), lab_uniform(3 * i + 1), lab_uniform(3 * i + 2)};
    double one_pair =
        2 * ((1 + sqrt(2) - 2 * sqrt(3)) / 5 - M_PI / 3 + log((1 + sqrt(2)) * (2 + sqrt(3))));
    return (double)n * (double)(n - 1) / 2 * one_pair;
}

// Its standard deviation. One term has variance 2.09, and two terms that share a point have
// covariance 0.055. For large n that is 0.25 / sqrt(n) of the mean.
static inline double shape_cube_spread(int64_t n) {
    return sqrt((double)n * (double)(n - 1) * (2.09 / 2 + 0.055 * (double)(n - 2)));
}

#endif
