// The energy of one pair. Every part uses it.
#include "points.h"
#include <math.h>

#if STARTER
// TODO: return the energy of points i and j, as STATEMENT.md defines it.
HOST_DEVICE static inline double pair_energy(Points p, int64_t i, int64_t j) { return 0; }
#else
HOST_DEVICE static inline double pair_function(double r) {
#if PAIR_INVERSE
    return 1 / r;
#elif PAIR_SQUARE
    return 1 / (r * r);
#else
    return -log(r);
#endif
}

HOST_DEVICE static inline double pair_energy(Points p, int64_t i, int64_t j) {
#if LAYOUT_STRUCTS
    double dx = p.at[i].x - p.at[j].x, dy = p.at[i].y - p.at[j].y, dz = p.at[i].z - p.at[j].z;
#else
    double dx = p.x[i] - p.x[j], dy = p.y[i] - p.y[j], dz = p.z[i] - p.z[j];
#endif
    double r = sqrt(dx * dx + dy * dy + dz * dz);
    if (r >= p.cutoff) return 0;
#if CHARGES_SPECIES
    double charges = p.species_charge[p.species[i]] * p.species_charge[p.species[j]];
#else
    double charges = p.charge[i] * p.charge[j];
#endif
#if CUTOFF_SHIFTED
    return charges * (pair_function(r) - pair_function(p.cutoff));
#else
    return charges * pair_function(r);
#endif
}
#endif
