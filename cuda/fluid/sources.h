// Where the ink and the motion come from, and how the ink becomes a picture.
#pragma once
#include "physics.h"

enum Source { VORTEX, SPLIT, RADIAL, NO_SOURCE };
enum { MAX_NOZZLES = 6 };

struct Nozzles {
    int count;
    float radius;
    struct {
        float x, y, u, v, colour[3];
    } at[MAX_NOZZLES];
};

// Vortex: a ring of jets that chase each other. Split: two that meet head on. Radial: a star.
// Sizes and speeds follow the tank's shorter side, so a finer grid shows the same scene.
static Nozzles place_nozzles(Grid grid, int source, int64_t step) {
    static const float colours[MAX_NOZZLES][3] = {{1, 0.30f, 0.03f}, {0.02f, 0.45f, 1},
                                                  {1, 0.04f, 0.30f}, {0.03f, 0.90f, 0.70f},
                                                  {1, 0.72f, 0.08f}, {0.42f, 0.12f, 1}};
    static const struct {
        int count;
        double ring_x, ring_y, aim;  // the ring's radii, and the jets' angle from straight out
    } layouts[] = {{5, 0.38, 0.36, 2.35}, {2, 0.2, 0, M_PI}, {6, 0.1, 0.18, 0}, {0, 0, 0, 0}};
    double side = fmin(grid.width, grid.height), speed = 0.008 * side;
    Nozzles nozzles = {layouts[source].count, (float)fmax(1.5, 0.03 * side), {}};
    for (int k = 0; k < nozzles.count; k++) {
        double place = 2 * M_PI * k / nozzles.count;
        double aim = place + layouts[source].aim + 0.03 * sin(0.1 * (double)step + 2 * k);
        auto &nozzle = nozzles.at[k];
        nozzle.x = grid.width * (0.5 + layouts[source].ring_x * cos(place)) - 0.5;
        nozzle.y = grid.height * (0.5 + layouts[source].ring_y * sin(place)) - 0.5;
        nozzle.u = speed * cos(aim);
        nozzle.v = speed * sin(aim);
        memcpy(nozzle.colour, colours[k], sizeof nozzle.colour);
    }
    return nozzles;
}

// A nozzle blends the fluid near it towards its own velocity and colour.
__host__ __device__ inline void inject(Cell c, Nozzles nozzles, Velocity flow, Ink ink) {
    for (int k = 0; k < MAX_NOZZLES; k++) {
        const auto &nozzle = nozzles.at[k];
        float x = c.x - nozzle.x, y = c.y - nozzle.y, radius2 = nozzles.radius * nozzles.radius;
        if (k >= nozzles.count || x * x + y * y >= radius2) continue;
        float share = 1 - (x * x + y * y) / radius2;
        flow.u[c.i] += share * (nozzle.u - flow.u[c.i]);
        flow.v[c.i] += share * (nozzle.v - flow.v[c.i]);
        for (int j = 0; j < 3; j++)
            ink.colour[j][c.i] += share * (nozzle.colour[j] - ink.colour[j][c.i]);
    }
}

struct Pixel {
    uint8_t colour[3];
};

// The ink glows in dark water, and is lit from the top left as if its amount were a height. A
// picture's first row is its top.
__host__ __device__ inline void paint(Cell c, Grid grid, Ink ink, Pixel *picture) {
    float slope = 0;
    for (const float *amount : ink.colour)
        slope += amount[c.right] - amount[c.left] + amount[c.down] - amount[c.up];
    slope *= 0.003f * grid.height;
    float relief = 1 + 0.7f * slope / (1 + fabsf(slope));
    for (int k = 0; k < 3; k++) {
        float amount = ink.colour[k][c.i], light = relief * 3.4f * amount / (1 + 2.4f * amount);
        picture[(grid.height - 1 - c.y) * grid.width + c.x].colour[k] =
            (uint8_t)clamped(4 + 3 * k + 250 * light, 0, 255);
    }
}
