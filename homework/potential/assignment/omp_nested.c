// The energy by two nested loops, with OpenMP.
#include "pair.h"

double energy_omp_nested(Points p) {
    double energy = 0;
#if STARTER
    // TODO: add pair_energy for each pair, and share the outer loop among the threads.
#else
    // Row i has i pairs, so equal blocks of rows would be unequal work.
#pragma omp parallel for reduction(+ : energy) schedule(static, 1)
    for (int64_t i = 1; i < p.n; i++)
        for (int64_t j = 0; j < i; j++) energy += pair_energy(p, i, j);
#endif
    return energy;
}
