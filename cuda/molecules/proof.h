// The checks of a large system: some forces worked out the slow way, and what nature conserves.
#pragma once
#include "cells.h"

#include <vector>

// In double, from the formula as books print it, over all pairs, with no cells. With `side` above
// 0, each atom is met at its nearest image, and the force is cut off and shifted.
static bool force_is_right(const Atom<float> *atoms, int n, int i, Force<float> found,
                           double side) {
    auto lennard_jones = [](double r) { return 48 * pow(r, -13) - 24 * pow(r, -7); };
    double sum[3] = {0, 0, 0}, allowed = 1e-30, roundoff = 0x1p-24;
    for (int j = 0; j < n; j++) {
        double d[3] = {(double)atoms[i].x - atoms[j].x, (double)atoms[i].y - atoms[j].y,
                       (double)atoms[i].z - atoms[j].z};
        for (double &along : d) along -= along > side / 2 ? side : along < -side / 2 ? -side : 0;
        double r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (j == i || (side > 0 && r2 >= CUTOFF * CUTOFF)) continue;
        double r = sqrt(r2), qq = atoms[i].charge * atoms[j].charge;
        double force = lennard_jones(r) + qq / r2;
        if (side > 0) force -= lennard_jones(CUTOFF) + qq / (CUTOFF * CUTOFF);
        for (int k = 0; k < 3; k++) sum[k] += force * d[k] / r;
        // Float misjudges r, by more for an image, and that error meets the force's slope. The
        // roundings of a long sum add up like a random walk.
        double slope = (624 / (r2 * r2 * r2) + 168) / (r2 * r2 * r2 * r2) + 2 * fabs(qq) / (r2 * r);
        allowed += roundoff * (slope * (8 * r + 2 * side) + fabs(force) * sqrt(side > 0 ? 100 : n));
    }
    return lab_within(found.x, sum[0], allowed) && lab_within(found.y, sum[1], allowed) &&
           lab_within(found.z, sum[2], allowed);
}

// Every force must be finite, and a sample, with the first and the last atom in it, must be right.
static void check_forces(const Atom<float> *atoms, const Force<float> *forces, int n, double side) {
    int64_t samples = n <= 1000 ? n : 64, wrong = 0;
    for (int i = 0; i < n; i++) wrong += !isfinite(forces[i].x + forces[i].y + forces[i].z);
#pragma omp parallel for reduction(+ : wrong)
    for (int64_t k = 0; k < samples; k++) {
        int i = samples == n ? (int)k : k == 0 ? 0 : k == 1 ? n - 1 : (int)(lab_hash(k) % n);
        wrong += !force_is_right(atoms, n, i, forces[i], side);
    }
    lab_equal("wrong_forces", wrong, 0);
}

struct Totals {
    double energy, x, y, z;  // the energy and the momentum, for each atom
};

static Totals totals_of(const System &s) {
    double energy = 0, x = 0, y = 0, z = 0;
#pragma omp parallel for reduction(+ : energy, x, y, z)
    for (int i = 0; i < s.n; i++) {
        Motion<float> v = s.now.motion[i];
        energy += v.mass * (v.x * v.x + v.y * v.y + v.z * v.z) / 2;
        energy += force_from_cells<true>(s, i).energy;
        x += v.mass * v.x, y += v.mass * v.y, z += v.mass * v.z;
    }
    return {energy / s.n, x / s.n, y / s.n, z / s.n};
}

static void check_system(const System &s, Totals before, int64_t steps, double temperature) {
    check_forces(s.now.atom, s.force, s.n, s.box.side);
    std::vector<bool> seen(s.n);
    int64_t lost = s.n;
    for (const int *number = s.now.number; number < s.now.number + s.n; number++)
        if (*number >= 0 && *number < s.n && !seen[*number]) seen[*number] = true, lost--;
    lab_equal("lost_atoms", lost, 0);
    if (lost) return;

    // Verlet's energy is off by dt^2 / 12 times a collision's stiffness, up to 2000, times the
    // speed squared, which goes as the temperature. Roundings add a slow random walk.
    Totals after = totals_of(s);
    double heat = 1 + temperature, walk = 1e-6 * sqrt(heat * (1 + (double)steps));
    lab_near("energy", after.energy, before.energy, heat * (2000 * DT * DT / 12 + 10 * walk));
    lab_near("momentum_change",
             hypot(hypot(after.x - before.x, after.y - before.y), after.z - before.z), 0, walk);
}
