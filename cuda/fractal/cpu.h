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
enum { TILE = 8, LANES = TILE * TILE, BURST = 8 };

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

template <typename real> static void escape_tile(const View &view, int left, int top, Escape *out) {
    alignas(64) real xs[LANES], ys[LANES], cx[LANES], cy[LANES], moduli2[LANES], counts[LANES];
    const real radius2 = view.radius * view.radius;
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        Orbit<real> z = start_orbit<real>(view, left + i % TILE, top + i / TILE);
        xs[i] = z.x, ys[i] = z.y, cx[i] = z.cx, cy[i] = z.cy;
        moduli2[i] = z.x * z.x + z.y * z.y;
        counts[i] = 0;
    }
    // Asking whether any lane still runs is slow, so it is done once after a burst of steps.
    for (int done = 0, running = 1; done < view.limit && running; done += BURST) {
#pragma omp simd simdlen(LANES)
        for (int i = 0; i < LANES; i++) {
            real x = xs[i], y = ys[i], modulus2 = moduli2[i], steps = counts[i];
            steps += burst<BURST>(x, y, cx[i], cy[i], modulus2, radius2);
            xs[i] = x, ys[i] = y, moduli2[i] = modulus2, counts[i] = steps;
        }
        running = 0;
#pragma omp simd simdlen(64 / sizeof(real)) reduction(| : running)
        for (int i = 0; i < LANES; i++) running |= moduli2[i] <= radius2;
    }
    const real limit = view.limit;  // the last burst may have gone past it
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        out[i].steps = (int)(counts[i] < limit ? counts[i] : limit);
        out[i].modulus2 = (float)moduli2[i];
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
