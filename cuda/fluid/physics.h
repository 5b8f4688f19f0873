// Stam's Stable Fluids, one cell at a time. Lengths are in cells and times in steps, along both
// axes alike. Every literal is a float: a plain 0.5 would pull its whole line into double.
#pragma once
#include "interpolate.h"

struct Velocity {
    float *u, *v;
};

struct Ink {
    float *colour[3];
};

// No fluid passes through a wall, so the velocity into it is mirrored with -1. That along it is
// mirrored with `slip`: 1 lets the fluid slide freely, and -1 makes it stick.
__host__ __device__ inline Mirror mirror_of_u(float slip) { return {-1, slip}; }
__host__ __device__ inline Mirror mirror_of_v(float slip) { return {slip, -1}; }

// Advection asks where a cell's fluid was one step ago, and fetches what was there. The result is a
// mean of old values, so it cannot blow up however long the step. That is the "stable".
__host__ __device__ inline Between upstream(Cell c, Grid grid, Velocity flow) {
    return between(grid, c.x - flow.u[c.i], c.y - flow.v[c.i]);
}

__host__ __device__ inline void advect(Cell c, Grid grid, Velocity flow, float slip,
                                       Velocity next) {
    Between from = upstream(c, grid, flow);
    next.u[c.i] = interpolate(flow.u, from, mirror_of_u(slip));
    next.v[c.i] = interpolate(flow.v, from, mirror_of_v(slip));
}

__host__ __device__ inline void carry(Cell c, Grid grid, Velocity flow, Ink ink, float kept,
                                      Ink next) {
    Between from = upstream(c, grid, flow);
    for (int k = 0; k < 3; k++) {
        float amount = kept * interpolate(ink.colour[k], from);
        next.colour[k][c.i] = amount < 1e-20f ? 0 : amount;  // a CPU is slow with denormal numbers
    }
}

// Viscosity, by one Jacobi sweep of the implicit step: new - viscosity * laplacian(new) = old.
__host__ __device__ inline void diffuse(Cell c, const float *old, const float *guess, Mirror m,
                                        float viscosity, float *next) {
    float around = beside(guess, c, c.left, m.sides) + beside(guess, c, c.right, m.sides) +
                   beside(guess, c, c.down, m.ends) + beside(guess, c, c.up, m.ends);
    next[c.i] = (old[c.i] + viscosity * around) * (1 / (1 + 4 * viscosity));
}

__host__ __device__ inline void find_curl(Cell c, Velocity flow, float slip, float *curl) {
    curl[c.i] = 0.5f * (beside(flow.v, c, c.right, slip) - beside(flow.v, c, c.left, slip) -
                        beside(flow.u, c, c.up, slip) + beside(flow.u, c, c.down, slip));
}

// Interpolation blurs small eddies away. Vorticity confinement finds the direction to the nearest
// eddy's centre, and pushes at right angles to it to spin the eddy up again.
__host__ __device__ inline void confine(Cell c, const float *curl, float strength, Velocity flow) {
    float x = fabsf(curl[c.right]) - fabsf(curl[c.left]);
    float y = fabsf(curl[c.up]) - fabsf(curl[c.down]);
    float push = strength * curl[c.i] / sqrtf(x * x + y * y + 1e-20f);
    flow.u[c.i] += push * y;
    flow.v[c.i] -= push * x;
}

// Projection, in two halves with the pressure solve between them. Water cannot be squeezed: the
// pressure is whatever pushes back just enough to cancel each cell's net outflow.
__host__ __device__ inline void find_divergence(Cell c, Velocity flow, float *divergence) {
    divergence[c.i] = 0.5f * (beside(flow.u, c, c.right, -1) - beside(flow.u, c, c.left, -1) +
                              beside(flow.v, c, c.up, -1) - beside(flow.v, c, c.down, -1));
}

__host__ __device__ inline void subtract_gradient(Cell c, const float *p, Velocity flow) {
    flow.u[c.i] -= 0.5f * (p[c.right] - p[c.left]);
    flow.v[c.i] -= 0.5f * (p[c.up] - p[c.down]);
}
