// A turbulent flow has no formula, but each stage of a step has one, on the right input.
#pragma once
#include "tank.h"

#include <vector>

template <typename Formula> static void set_field(Grid grid, float *field, Formula value_at) {
    std::vector<float> values(cells_of(grid));
#pragma omp parallel for
    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++) values[y * grid.width + x] = (float)value_at(x, y);
    copy_field(grid, field, values.data(), cudaMemcpyHostToDevice);
}

static std::vector<float> get_field(Grid grid, const float *field) {
    std::vector<float> values(cells_of(grid));
    copy_field(grid, values.data(), field, cudaMemcpyDeviceToHost);
    return values;
}

// Counts the cells that miss the formula, leaving out `margin` cells along each wall.
template <typename Formula>
static int64_t misses(Grid grid, const float *field, int margin, double tolerance,
                      Formula value_at) {
    std::vector<float> values = get_field(grid, field);
    int64_t count = 0;
#pragma omp parallel for reduction(+ : count)
    for (int y = margin; y < grid.height - margin; y++)
        for (int x = margin; x < grid.width - margin; x++)
            count += !lab_within(values[y * grid.width + x], value_at(x, y), tolerance);
    return count;
}

// A standing wave with a half waves across the tank and b up it. One sweep of averaging over the
// four neighbours multiplies it by `damping`, and changes nothing else about it.
struct Wave {
    double A, B, damping, size;
    Wave(Grid grid, int64_t a, int64_t b)
        : A(M_PI * (double)a / grid.width), B(M_PI * (double)b / grid.height),
          damping((cos(A) + cos(B)) / 2), size(hypot(sin(A), sin(B))) {}
    double sin_cos(int x, int y) const { return sin(A * (x + 0.5)) * cos(B * (y + 0.5)); }
    double cos_sin(int x, int y) const { return cos(A * (x + 0.5)) * sin(B * (y + 0.5)); }
    double sin_sin(int x, int y) const { return sin(A * (x + 0.5)) * sin(B * (y + 0.5)); }
    // A flow that is all gradient, which projection should remove, and one that is all swirl.
    double gradient_u(int x, int y) const { return -sin(A) / size * sin_cos(x, y); }
    double gradient_v(int x, int y) const { return -sin(B) / size * cos_sin(x, y); }
    double swirl_u(int x, int y) const { return sin(B) / size * sin_cos(x, y); }
    double swirl_v(int x, int y) const { return -sin(A) / size * cos_sin(x, y); }
    // The share of that gradient that survives when `error` of the pressure is still missing. It is
    // not 0 even then, as the divergence spans two cells and the pressure's equation only one.
    double left(double error) const { return 1 - (1 - error) * size * size / (4 - 4 * damping); }
};

// What a V-cycle may leave of the error. It leaves up to 0.08 on a square whose side is a power of
// two, and up to 0.15 where the cells of its levels do not line up.
static double cycle_factor(Grid grid) {
    return grid.width == grid.height && (grid.width & (grid.width - 1)) == 0 ? 0.09 : 0.2;
}

static void set_test_flow(Grid grid, Velocity flow, const Wave &wave) {
    Wave swirl(grid, 2, 3);
    set_field(grid, flow.u,
              [&](int x, int y) { return swirl.swirl_u(x, y) + wave.gradient_u(x, y); });
    set_field(grid, flow.v,
              [&](int x, int y) { return swirl.swirl_v(x, y) + wave.gradient_v(x, y); });
}

// After k sweeps, Jacobi's error is damping^k. Red-black's is damping^(2k - 1) in the red cells and
// damping^2k in the black, out of reach of the walls, where a cell's image has the wrong colour.
static void check_projection(const Tank &t, const Settings &s, const Wave &wave) {
    Grid grid = t.grid;
    Wave swirl(grid, 2, 3);
    double k = s.sweeps, left[2];  // in red and black cells, which each feel the other's pressure
    for (int colour : {RED, BLACK})
        left[colour] = wave.left(s.solver == JACOBI      ? pow(wave.damping, k)
                                 : s.solver == RED_BLACK ? pow(wave.damping, 2 * k - colour)
                                                         : 0);
    // A few roundings of the velocity and of the pressure, which is 1 / size times as large.
    double removed = 1 - left[RED], rounding = 2e-6 + 1e-6 * fabs(removed) / wave.size;
    double cycles = s.solver == MULTIGRID ? pow(cycle_factor(grid), s.cycles) : 0;
    double walls = s.solver == RED_BLACK ? removed * (2.0 / grid.width + 2.0 / grid.height) : 0;
    int margin = s.solver == RED_BLACK ? (int)fmin(2 * k + 1, 6 * sqrt(k) + 2) : 0;

    std::vector<float> u = get_field(grid, t.flow.u), v = get_field(grid, t.flow.v);
    double found = 0, whole = 0;
#pragma omp parallel for reduction(+ : found, whole)
    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++) {
            double gu = wave.gradient_u(x, y), gv = wave.gradient_v(x, y);
            found += (u[y * grid.width + x] - swirl.swirl_u(x, y)) * gu +
                     (v[y * grid.width + x] - swirl.swirl_v(x, y)) * gv;
            whole += gu * gu + gv * gv;
        }
    lab_near("left", found / whole, (left[RED] + left[BLACK]) / 2, rounding + cycles + walls);
    lab_figure("removed_percent", 100 * (1 - found / whole));

    double tolerance = rounding + 4 * cycles;  // the worst cell has a few times the mean error
    int64_t wrong = misses(grid, t.flow.u, margin, tolerance, [&](int x, int y) {
        return swirl.swirl_u(x, y) + left[(x + y) % 2] * wave.gradient_u(x, y);
    });
    wrong += misses(grid, t.flow.v, margin, tolerance, [&](int x, int y) {
        return swirl.swirl_v(x, y) + left[(x + y) % 2] * wave.gradient_v(x, y);
    });
    if (2 * margin < grid.width && 2 * margin < grid.height) lab_equal("wrong_cells", wrong, 0);
}

static double binomial(int n, int k, double p) {
    if (k < 0 || k > n) return 0;
    return tgamma(n + 1) / tgamma(k + 1) / tgamma(n - k + 1) * pow(p, k) * pow(1 - p, n - k);
}

// In a steady current of (1/4, -1/2), each step hands a quarter of a cell's ink to the right and
// half of it down. So a single drop becomes a binomial distribution, whose mean rides the current.
// And the flow u = x / n, in which all fluid keeps its speed, slows at each place to u (1 - 1 / n).
static void check_advection(Tank &t, const Settings &s) {
    Grid grid = t.grid;
    int x0 = 1, y0 = grid.height - 2, steps = (int)fmin(8, fmin(grid.width, grid.height) - 2);
    set_field(grid, t.flow.u, [](int, int) { return 0.25; });
    set_field(grid, t.flow.v, [](int, int) { return -0.5; });
    for (int k = 0; k < 3; k++)
        set_field(grid, t.ink.colour[k],
                  [&](int x, int y) { return x == x0 && y == y0 ? k + 1 : 0; });
    for (int i = 0; i < steps; i++) carry_ink(t, s);
    int64_t wrong = 0;
    for (int k = 0; k < 3; k++)
        wrong += misses(grid, t.ink.colour[k], 0, 3e-6, [&](int x, int y) {  // 6 roundings a step
            if (x > x0 + steps) return 0.0;
            return (k + 1) * pow(1 - s.dissipation, steps) * binomial(steps, x - x0, 0.25) *
                   binomial(steps, y0 - y, 0.5);
        });
    double w = grid.width, h = grid.height;
    set_field(grid, t.flow.u, [&](int x, int) { return (x + 0.5) / w; });
    set_field(grid, t.flow.v, [&](int, int y) { return (y + 0.5) / h; });
    advect_flow(t, s);
    wrong +=
        misses(grid, t.flow.u, 1, 1e-6, [&](int x, int) { return (x + 0.5) / w * (1 - 1 / w); });
    wrong +=
        misses(grid, t.flow.v, 1, 1e-6, [&](int, int y) { return (y + 0.5) / h * (1 - 1 / h); });
    lab_equal("advected_wrong", wrong, 0);
}

// Viscosity shrinks a wave that suits the walls, and keeps its shape. Between free-slip walls that
// wave has a crest along the wall, and between no-slip walls a node.
static void check_diffusion(Tank &t, Settings s) {
    Wave wave(t.grid, t.grid.width / 3, t.grid.height / 4);
    s.viscosity = 0.5f;
    auto u = [&](int x, int y) { return s.slip > 0 ? wave.sin_cos(x, y) : wave.sin_sin(x, y); };
    auto v = [&](int x, int y) { return s.slip > 0 ? wave.cos_sin(x, y) : wave.sin_sin(x, y); };
    set_field(t.grid, t.flow.u, u);
    set_field(t.grid, t.flow.v, v);
    diffuse_flow(t, s);
    double kept = 1 / (1 + 4 * s.viscosity * (1 - wave.damping));  // the sweeps stop within 1e-4
    lab_equal("diffused_wrong",
              misses(t.grid, t.flow.u, 0, 1e-4, [&](int x, int y) { return kept * u(x, y); }) +
                  misses(t.grid, t.flow.v, 0, 1e-4, [&](int x, int y) { return kept * v(x, y); }),
              0);
}

// The flow (-2 y^2, 1.5 x^2) has the curl 3x + 4y, which grows in the direction (0.6, 0.8). It is
// set in a corner only, where float holds it exactly.
static void check_confinement(Tank &t, Settings s) {
    enum { CORNER = 16 };
    s.confinement = 0.5f;
    set_field(t.grid, t.flow.u, [](int, int y) { return y < CORNER ? -2.0 * y * y : 0; });
    set_field(t.grid, t.flow.v, [](int x, int) { return x < CORNER ? 1.5 * x * x : 0; });
    confine_vorticity(t, s);
    std::vector<float> u = get_field(t.grid, t.flow.u), v = get_field(t.grid, t.flow.v);
    int64_t wrong = 0;
    for (int y = 2; y < CORNER - 2 && y < t.grid.height - 2; y++)
        for (int x = 2; x < CORNER - 2 && x < t.grid.width - 2; x++) {
            double push = s.confinement * (3 * x + 4 * y);
            wrong += !lab_within(u[y * t.grid.width + x], -2.0 * y * y + 0.8 * push, 1e-4) ||
                     !lab_within(v[y * t.grid.width + x], 1.5 * x * x - 0.6 * push, 1e-4);
        }
    lab_equal("confined_wrong", wrong, 0);
}

// A whole step on a slow flow that is all gradient. The projection comes first and removes it, so a
// ramp of ink must stay where it is: it moves less than a quarter as far as the flow would take it.
static void check_order(Tank &t, Settings s) {
    Wave wave(t.grid, 1, 0);
    s = {NO_SOURCE, MULTIGRID, 0, 3, 1, 0, 0, 0};
    set_field(t.grid, t.flow.u, [&](int x, int y) { return 0.25 * wave.gradient_u(x, y); });
    fill_field(t.grid, t.flow.v, 0);
    auto ramp = [](int x, int) { return x; };
    set_field(t.grid, t.ink.colour[0], ramp);
    step(t, s);
    lab_equal("squeezed_cells", misses(t.grid, t.ink.colour[0], 0, 0.25 / 4, ramp), 0);
}

// In any flow, ink is only ever blended, so it stays from 0 to 1, and speeds stay finite.
static void check_bounds(const Tank &t) {
    int64_t wrong = 0;
    for (const float *field : t.ink.colour)
        wrong += misses(t.grid, field, 0, 0.5001, [](int, int) { return 0.5; });
    for (const float *field : {t.flow.u, t.flow.v})
        wrong += misses(t.grid, field, 0, INFINITY, [](int, int) { return 0; });
    lab_equal("out_of_bounds", wrong, 0);
}
