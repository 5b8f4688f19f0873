// This program has one fault. STATEMENT.md says what it should do.
#include <stdint.h>
#include <stdlib.h>

#if FIRST_MEDIANS
// Puts a value in its place among `count` sorted ones.
static void insert(int32_t *sorted, int64_t count, int32_t value) {
    int64_t place = count;
    for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
    sorted[place] = value;
}

// y[i] is the median of x[i] to x[i + width - 1]. The width is odd, and at most n.
void medians(const int32_t *x, int64_t n, int64_t width, int32_t *y) {
    int64_t windows = n - width + 1, middle = width / 2;
#if STARTER
    int32_t *sorted = calloc(width, sizeof *sorted);
#pragma omp parallel for
    for (int64_t i = 0; i < windows; i++) {
        for (int64_t k = 0; k < width; k++) insert(sorted, k, x[i + k]);
        y[i] = sorted[middle];
    }
    free(sorted);
#else
#pragma omp parallel
    {
        int32_t *sorted = calloc(width, sizeof *sorted);  // one for each thread
#pragma omp for
        for (int64_t i = 0; i < windows; i++) {
            for (int64_t k = 0; k < width; k++) insert(sorted, k, x[i + k]);
            y[i] = sorted[middle];
        }
        free(sorted);
    }
#endif
}
#elif FIRST_FLIGHTS
typedef struct {
    int64_t steps, highest;
} Flight;

// The flights of `span` numbers, from `first` up.
static Flight fly(int64_t first, int64_t span) {
    Flight flight = {0, 1};
    for (int64_t start = first; start < first + span; start++) {
        for (int64_t a = start; a != 1; a = a % 2 == 0 ? a / 2 : 3 * a + 1) {
            flight.steps++;
            flight.highest = a > flight.highest ? a : flight.highest;
        }
    }
    return flight;
}

// The steps of all the flights together, and the highest number that any of them reaches.
Flight flights(const int32_t *x, int64_t n, int64_t span) {
    int64_t steps = 0, highest = 0;
#if STARTER
#pragma omp parallel for reduction(+ : steps)
#else
#pragma omp parallel for reduction(+ : steps) reduction(max : highest)
#endif
    for (int64_t i = 0; i < n; i++) {
        Flight flight = fly(x[i], span);
        steps += flight.steps;
        if (flight.highest > highest) highest = flight.highest;
    }
    return (Flight){steps, highest};
}
#else
// The point that is nearest to point i. Of two that are equally near, it is the first.
static int64_t nearest_to(const int32_t *x, int64_t n, int64_t i) {
    int64_t best = -1, least = INT64_MAX;
    for (int64_t j = 0; j < n; j++) {
        int64_t distance = llabs((int64_t)x[j] - x[i]);
        if (j == i || distance >= least) continue;
        least = distance;
        best = j;
    }
    return best;
}

// partner[i] is j if each of the two is the other's nearest point, or else -1. n is at least 2.
void partners(const int32_t *x, int64_t n, int64_t *partner) {
    int64_t *nearest = calloc(n, sizeof *nearest);
#pragma omp parallel
    {
#pragma omp for schedule(static) nowait
        for (int64_t i = 0; i < n; i++) partner[i] = -1;
#if STARTER
#pragma omp for schedule(static) nowait
#else
#pragma omp for schedule(static)
#endif
        for (int64_t i = 0; i < n; i++) nearest[i] = nearest_to(x, n, i);
#pragma omp for schedule(static) nowait
        for (int64_t i = 0; i < n; i++) {
            int64_t j = nearest[i];
            if (nearest[j] == i) partner[i] = j;
        }
    }
    free(nearest);
}
#endif
