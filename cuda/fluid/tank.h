// The tank's fields, and the order in which one step of time applies the physics to them.
#pragma once
#include "multigrid.h"
#include "sources.h"

enum Solver { JACOBI, RED_BLACK, MULTIGRID };

struct Settings {
    int source, solver, sweeps, cycles;
    float slip, viscosity, confinement, dissipation;
};

struct Tank {
    Grid grid;
    Velocity flow, next_flow;
    Ink ink, next_ink;
    float *spare;
    Poisson levels[MAX_LEVELS];
    int level_count;
    int64_t steps;
};

static void empty_tank(Tank &t) {
    for (float *field : {t.flow.u, t.flow.v, t.ink.colour[0], t.ink.colour[1], t.ink.colour[2]})
        fill_field(t.grid, field, 0);
    t.steps = 0;
}

static Tank new_tank(Grid grid) {
    Tank t = {};
    t.grid = grid;
    for (Velocity *flow : {&t.flow, &t.next_flow}) *flow = {new_field(grid), new_field(grid)};
    for (Ink *ink : {&t.ink, &t.next_ink})
        for (float *&field : ink->colour) fill_field(grid, field = new_field(grid), LAB_POISON);
    t.spare = new_field(grid);
    t.level_count = make_levels(grid, t.levels);
    empty_tank(t);
    return t;
}

static void free_tank(Tank &t) {
    for (float *field : {t.flow.u, t.flow.v, t.next_flow.u, t.next_flow.v, t.spare})
        free_field(t.grid, field);
    for (Ink *ink : {&t.ink, &t.next_ink})
        for (float *field : ink->colour) free_field(t.grid, field);
    for (int level = 0; level < t.level_count; level++) {
        free_field(t.grid, t.levels[level].p);
        free_field(t.grid, t.levels[level].divergence);
    }
}

static void project(Tank &t, const Settings &s) {
    Poisson &pressure = t.levels[0];
    each<find_divergence>(t.grid, t.flow, pressure.divergence);
    fill_field(t.grid, pressure.p, 0);
    if (s.solver == JACOBI) jacobi(pressure, t.spare, s.sweeps);
    if (s.solver == RED_BLACK) red_black(pressure, s.sweeps);
    if (s.solver == MULTIGRID)
        for (int cycle = 0; cycle < s.cycles; cycle++) v_cycle(t.levels, t.level_count);
    each<subtract_gradient>(t.grid, pressure.p, t.flow);
}

// Here Jacobi is enough: each sweep leaves at most 4 viscosity / (1 + 4 viscosity) of the error.
static void diffuse_field(Tank &t, float *&field, Mirror mirror, float viscosity) {
    float *&guess = t.next_flow.u, *&next = t.next_flow.v;
    if (viscosity == 0) return;
    int sweeps = (int)ceil(log(1e-4) / log(4 * viscosity / (1 + 4.0 * viscosity)));
    for (int sweep = 0; sweep < sweeps; sweep++) {
        each<diffuse>(t.grid, field, sweep ? guess : field, mirror, viscosity, next);
        std::swap(guess, next);
    }
    std::swap(field, guess);
}

static void diffuse_flow(Tank &t, const Settings &s) {
    diffuse_field(t, t.flow.u, mirror_of_u(s.slip), s.viscosity);
    diffuse_field(t, t.flow.v, mirror_of_v(s.slip), s.viscosity);
}

static void confine_vorticity(Tank &t, const Settings &s) {
    each<find_curl>(t.grid, t.flow, s.slip, t.spare);
    each<confine>(t.grid, t.spare, s.confinement, t.flow);
}

static void advect_flow(Tank &t, const Settings &s) {
    each<advect>(t.grid, t.grid, t.flow, s.slip, t.next_flow);
    std::swap(t.flow, t.next_flow);
}

static void carry_ink(Tank &t, const Settings &s) {
    each<carry>(t.grid, t.grid, t.flow, t.ink, 1 - s.dissipation, t.next_ink);
    std::swap(t.ink, t.next_ink);
}

// The ink moves last. Before the projection, the flow would bunch it up and thin it out.
static void step(Tank &t, const Settings &s) {
    each<inject>(t.grid, place_nozzles(t.grid, s.source, t.steps++), t.flow, t.ink);
    confine_vorticity(t, s);
    advect_flow(t, s);
    diffuse_flow(t, s);
    project(t, s);
    carry_ink(t, s);
}
