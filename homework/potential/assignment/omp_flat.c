// The energy by one loop over the pairs' numbers, with OpenMP.
#include "flat.h"
#include "pair.h"

double energy_omp_flat(Points p) {
    double energy = 0;
#if STARTER
    // TODO: one parallel loop over k, which asks pair_at for its two points.
#else
    int64_t pairs = p.n * (p.n - 1) / 2;
#pragma omp parallel for reduction(+ : energy)
    for (int64_t k = 0; k < pairs; k++) {
        Pair pair = pair_at(k);
        energy += pair_energy(p, pair.i, pair.j);
    }
#endif
    return energy;
}
