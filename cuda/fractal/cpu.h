// The CPU's rungs: one pixel at a time, a tile at a time in vector lanes, and tiles on all cores.
#pragma once
#include "escape.h"

// Every step waits for the one before it, so most of the core stands idle.
static void draw_scalar(const View &view, Escape *out) {
    for (int row = 0; row < view.height; row++)
        for (int column = 0; column < view.width; column++)
            out[(int64_t)row * view.width + column] = escape<float>(view, column, row);
}

// 64 lanes are four AVX-512 vectors of floats, so three can work while one waits. They cover a
// square rather than a line, because near neighbours tend to escape together.
enum { TILE = 8, LANES = TILE * TILE, LEAP = 16, BURST = 4 };

template <typename real> struct alignas(64) Lanes {
    real x[LANES], y[LANES], cx[LANES], cy[LANES], steps[LANES], modulus2[LANES];
};

// Watching for the escape costs as much as the step itself. But an orbit that has escaped never
// comes back, so it is enough to look after each leap, and to remember the last point inside.
template <typename real> static void leap(Lanes<real> &z, real radius2, int limit) {
    alignas(64) real x[LANES], y[LANES], kept_x[LANES], kept_y[LANES];
    memcpy(x, z.x, sizeof x);
    memcpy(y, z.y, sizeof y);
    for (int done = LEAP, running = 1; done <= limit && running; done += LEAP) {
        for (int step = 0; step < LEAP; step += 2) {
#pragma omp simd simdlen(64 / sizeof(real))
            for (int i = 0; i < LANES; i++) {
                square_and_add(x[i], y[i], z.cx[i], z.cy[i]);
                square_and_add(x[i], y[i], z.cx[i], z.cy[i]);
            }
        }
        running = 0;
#pragma omp simd simdlen(64 / sizeof(real)) reduction(| : running)
        for (int i = 0; i < LANES; i++) {
            real last_x = z.x[i], last_y = z.y[i];
            bool inside = x[i] * x[i] + y[i] * y[i] <= radius2;  // false for infinity and NaN too
            kept_x[i] = inside ? x[i] : last_x;  // in place, this would be a slow masked store
            kept_y[i] = inside ? y[i] : last_y;
            z.steps[i] += inside ? LEAP : 0;
            running |= inside;
        }
        memcpy(z.x, kept_x, sizeof x);
        memcpy(z.y, kept_y, sizeof y);
    }
}

// Lanes cannot leave a loop one by one. One that has escaped keeps computing, and stops counting.
// The lanes of a GPU's warp do the same, but there the hardware arranges it. The template writes
// the steps out in a line, because a loop inside a `simd` loop would defeat the compiler.
template <int steps, typename real>
static inline real burst(real &x, real &y, real cx, real cy, real &modulus2, real radius2) {
    real counted = 0;
    if constexpr (steps > 1) counted = burst<steps - 1>(x, y, cx, cy, modulus2, radius2);
    bool inside = modulus2 <= radius2;
    square_and_add(x, y, cx, cy);
    real next = x * x + y * y;
    modulus2 = inside ? next : modulus2;
    return counted + (inside ? 1 : 0);
}

// Leaps take every lane close to its end, and the last few steps are then watched one by one.
template <typename real> static void escape_tile(const View &view, int left, int top, Escape *out) {
    Lanes<real> z;
    const real radius2 = view.radius * view.radius, limit = view.limit;
#pragma omp simd simdlen(64 / sizeof(real))
    for (int i = 0; i < LANES; i++) {
        Orbit<real> start = start_orbit<real>(view, left + i % TILE, top + i / TILE);
        z.x[i] = start.x, z.y[i] = start.y, z.cx[i] = start.cx, z.cy[i] = start.cy, z.steps[i] = 0;
    }
    leap(z, radius2, view.limit);
#pragma omp simd simdlen(64 / sizeof(real))
    for (int i = 0; i < LANES; i++) z.modulus2[i] = z.x[i] * z.x[i] + z.y[i] * z.y[i];
    for (int running = 1; running;) {
        running = 0;
#pragma omp simd simdlen(64 / sizeof(real)) reduction(| : running)
        for (int i = 0; i < LANES; i++) {
            real x = z.x[i], y = z.y[i], modulus2 = z.modulus2[i];
            real steps = z.steps[i] + burst<BURST>(x, y, z.cx[i], z.cy[i], modulus2, radius2);
            z.x[i] = x, z.y[i] = y, z.modulus2[i] = modulus2, z.steps[i] = steps;
            running |= (modulus2 <= radius2) & (steps < limit);
        }
    }
#pragma omp simd simdlen(64 / sizeof(real))
    for (int i = 0; i < LANES; i++) {
        out[i].steps = (int)(z.steps[i] < limit ? z.steps[i] : limit);
        out[i].modulus2 = (float)z.modulus2[i];
    }
}

template <typename real> static void draw_tile(const View &view, int left, int top, Escape *out) {
    Escape tile[LANES];
    if (view.power == 2)
        escape_tile<real>(view, left, top, tile);
    else  // other powers go pixel by pixel
        for (int i = 0; i < LANES; i++)
            tile[i] = escape<real>(view, left + i % TILE, top + i / TILE);
    for (int row = 0; row < TILE && top + row < view.height; row++) {
        Escape *line = &out[(int64_t)(top + row) * view.width + left];
        if (left + TILE <= view.width)
            memcpy(line, &tile[row * TILE], TILE * sizeof(Escape));  // a fixed size is one store
        else
            memcpy(line, &tile[row * TILE], (view.width - left) * sizeof(Escape));
    }
}

static void draw_simd(const View &view, Escape *out) {
    for (int top = 0; top < view.height; top += TILE)
        for (int left = 0; left < view.width; left += TILE) draw_tile<float>(view, left, top, out);
}

// A tile inside the set costs a hundred times as much as one far outside: a dynamic schedule.
template <typename real> static void draw_simd_threads(const View &view, Escape *out) {
#pragma omp parallel for collapse(2) schedule(dynamic, 16)
    for (int top = 0; top < view.height; top += TILE)
        for (int left = 0; left < view.width; left += TILE) draw_tile<real>(view, left, top, out);
}
