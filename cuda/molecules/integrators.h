// Two ways to step through time, tried in double on systems small enough to have exact answers.
#pragma once
#include "all_pairs.h"

#include <vector>

enum { FEW = 32 };  // the most atoms in such a system: one warp
struct Cluster {
    Atom<double> atom[FEW];
    Motion<double> motion[FEW];
    Force<double> force[FEW];
    int n;
};

__global__ void kick_all(Cluster *c, double dt) {
    if (thread_index() < c->n) kick(c->motion[threadIdx.x], c->force[threadIdx.x], dt);
}

__global__ void drift_all(Cluster *c, double dt) {
    if (thread_index() < c->n) drift(c->atom[threadIdx.x], c->motion[threadIdx.x], dt);
}

static void find_forces(Cluster *d_c, int n) { forces_tiles<<<1, FEW>>>(d_c->atom, d_c->force, n); }

// Euler moves with the old velocity and kicks with the old force. Every step then cuts outwards
// from the true orbit, and adds a little energy.
static void euler(Cluster *d_c, int n, double dt) {
    drift_all<<<1, FEW>>>(d_c, dt);
    kick_all<<<1, FEW>>>(d_c, dt);
    find_forces(d_c, n);
}

// Velocity Verlet costs the same one force a step. But it reads the same backwards as forwards, so
// it cannot keep gaining energy: run in reverse, it would have to gain and lose at once.
static void verlet(Cluster *d_c, int n, double dt) {
    kick_all<<<1, FEW>>>(d_c, dt / 2);
    drift_all<<<1, FEW>>>(d_c, dt);
    find_forces(d_c, n);
    kick_all<<<1, FEW>>>(d_c, dt / 2);
}

typedef void Integrator(Cluster *, int, double);

// The cluster's state at the start and after every step.
static std::vector<Cluster> history(const Cluster &start, Integrator step, double dt, int steps) {
    std::vector<Cluster> states(steps + 1);
    Cluster *d_states;
    CUDA_CHECK(cudaMalloc(&d_states, states.size() * sizeof(Cluster)));
    CUDA_CHECK(cudaMemcpy(d_states, &start, sizeof start, cudaMemcpyHostToDevice));
    find_forces(d_states, start.n);
    for (Cluster *d_c = d_states + 1; d_c <= d_states + steps; d_c++) {
        CUDA_CHECK(cudaMemcpyAsync(d_c, d_c - 1, sizeof start, cudaMemcpyDeviceToDevice));
        step(d_c, start.n, dt);
    }
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(states.data(), d_states, states.size() * sizeof(Cluster),
                          cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_states));
    return states;
}

static double distance_between(Atom<double> a, Atom<double> b) {
    return sqrt(pow(a.x - b.x, 2) + pow(a.y - b.y, 2) + pow(a.z - b.z, 2));
}

static double energy_of(const Cluster &c) {
    double energy = 0;
    for (int i = 0; i < c.n; i++) {
        Motion<double> v = c.motion[i];
        energy += v.mass * (v.x * v.x + v.y * v.y + v.z * v.z) / 2;
        for (int j = 0; j < i; j++)  // each pair once
            energy += pair_energy(1 / distance_between(c.atom[i], c.atom[j]),
                                  c.atom[i].charge * c.atom[j].charge);
    }
    return energy;
}

// Two atoms let go at distance 1.3. Quadrature gives their period, and the formula their energy.
static const double DIMER_PERIOD = 0.76712736, DIMER_ENERGY = -0.65701691;

struct Swing {
    double period, energy_error, last_energy;
};

static Swing swing_dimer(Integrator step, double dt, int64_t periods) {
    Cluster dimer = {{{0, 0, 0, 0}, {0.3, 0.4, 1.2, 0}}, {{0, 0, 0, 1}, {0, 0, 0, 1}}, {}, 2};
    std::vector<Cluster> states =
        history(dimer, step, dt, (int)(((double)periods + 0.1) * DIMER_PERIOD / dt));
    Swing swing = {NAN, 0, energy_of(states.back())};
    for (size_t k = 1; k < states.size(); k++) {
        swing.energy_error = fmax(swing.energy_error, fabs(energy_of(states[k]) - DIMER_ENERGY));
        double before = states[k - 1].motion[1].z, after = states[k].motion[1].z;
        if (isnan(swing.period) && before > 0 && after <= 0)  // the first turn at the far end
            swing.period = dt * ((double)k - after / (after - before));
    }
    return swing;
}

// 27 charged atoms of unequal mass run for a while. Then every velocity is turned round.
static void check_cluster(Integrator step, int steps) {
    Cluster start = {{}, {}, {}, 27};
    for (int i = 0; i < start.n; i++) {
        int x = i % 3, y = i / 3 % 3, z = i / 9;
        start.atom[i] = {1.15 * x + 0.1 * lab_uniform(i), 1.2 * y, 1.1 * z, i % 2 ? 0.5 : -0.5};
        start.motion[i] = {0, 0, 0, 1 + lab_uniform(100 + i)};
    }
    Cluster turned = history(start, step, 0.004, steps).back();
    double x = 0, y = 0, z = 0, astray = 0;
    for (Motion<double> &v : turned.motion) {
        x += v.mass * v.x, y += v.mass * v.y, z += v.mass * v.z;
        v = {-v.x, -v.y, -v.z, v.mass};
    }
    Cluster back = history(turned, step, 0.004, steps).back();
    for (int i = 0; i < start.n; i++) astray += distance_between(back.atom[i], start.atom[i]);
    // Both are exact but for rounding: 1e-16 in each of some 1e5 operations.
    lab_near("momentum", sqrt(x * x + y * y + z * z), 0, 1e-11);
    lab_near("reversal", astray, 0, 1e-11);
}

static void integrator_row(const char *name, lab_role role, Integrator step, int64_t periods) {
    if (!lab_row(name, role)) return;
    const double dt = 0.004;
    Swing coarse = swing_dimer(step, dt, periods), fine = swing_dimer(step, dt / 2, 1);
    // Verlet's errors are 10.5 dt^2 in the energy and 3.3 dt^2 in the period.
    lab_near("energy", coarse.last_energy, DIMER_ENERGY, 15 * dt * dt);
    lab_near("period", coarse.period, DIMER_PERIOD, 5 * dt * dt);
    lab_near("error_ratio", coarse.energy_error / fine.energy_error, 4, 0.2);
    check_cluster(step, (int)lab_size(250, 20));
    if (coarse.last_energy > 0) lab_note("The energy is above zero: the dimer has come apart.");
}
