// This program has one fault. STATEMENT.md says what it should do.
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if SECOND_MESH
#if !STARTER
static void order(int64_t *low, int64_t *high) {
    if (*low < *high) return;
    int64_t kept = *low;
    *low = *high;
    *high = kept;
}

#endif
// x and flow have a row for each node, and a column for each gas. A triangle is three different
// nodes. Along each of its sides, each gas flows from the node with more to the node with less.
void mesh(const int32_t *x, int64_t nodes, int64_t gases, const int32_t *corners, int64_t triangles,
          int32_t *flow) {
    omp_lock_t *locks = malloc(nodes * sizeof *locks);
    for (int64_t node = 0; node < nodes; node++) omp_init_lock(&locks[node]);
    memset(flow, 0, nodes * gases * sizeof *flow);

#pragma omp parallel for
    for (int64_t t = 0; t < triangles; t++) {
        int64_t a = corners[3 * t], b = corners[3 * t + 1], c = corners[3 * t + 2];
#if !STARTER
        // Every thread takes its locks from the lowest node up, so none can wait in a ring.
        order(&a, &b);
        order(&b, &c);
        order(&a, &b);
#endif
        omp_set_lock(&locks[a]);
        omp_set_lock(&locks[b]);
        omp_set_lock(&locks[c]);
        for (int64_t gas = 0; gas < gases; gas++) {
            int64_t at_a = a * gases + gas, at_b = b * gases + gas, at_c = c * gases + gas;
            int32_t all = x[at_a] + x[at_b] + x[at_c];
            flow[at_a] += all - 3 * x[at_a];
            flow[at_b] += all - 3 * x[at_b];
            flow[at_c] += all - 3 * x[at_c];
        }
        omp_unset_lock(&locks[c]);
        omp_unset_lock(&locks[b]);
        omp_unset_lock(&locks[a]);
    }

    for (int64_t node = 0; node < nodes; node++) omp_destroy_lock(&locks[node]);
    free(locks);
}
#else
// The value that occurs most often. Of several that tie, it is the smallest.
static int32_t mode_of(const int32_t *values, int64_t count, int32_t limit) {
#if STARTER
    int32_t tally[limit];
#else
    int32_t *tally = malloc(limit * sizeof *tally);  // too large for a thread's stack
#endif
    memset(tally, 0, limit * sizeof *tally);
    for (int64_t k = 0; k < count; k++) tally[values[k]]++;

    int32_t mode = 0;
    for (int32_t value = 1; value < limit; value++)
        if (tally[value] > tally[mode]) mode = value;
#if !STARTER
    free(tally);
#endif
    return mode;
}

// mode[row] is the commonest value in that row of x. Every value is from 0 to limit - 1.
void modes(const int32_t *x, int64_t rows, int64_t columns, int32_t limit, int32_t *mode) {
#pragma omp parallel for
    for (int64_t row = 0; row < rows; row++) {
        const int32_t *values = x + row * columns;
        mode[row] = mode_of(values, columns, limit);
    }
}
#endif
