// What a run leaves behind: a trajectory for VMD and OVITO, and a picture of the atoms as balls.
#pragma once
#include "cells.h"

#include <vector>

// One frame of extended XYZ. Viewers expect the same order of atoms in every frame, the names of
// real elements, and angstroms. So the ions go as Na and Cl, at the spacing of rock salt.
static void write_xyz(FILE *file, const System &s, int64_t step) {
    const double angstroms = 2.6, side = angstroms * s.box.side;
    std::vector<int> place(s.n);
    for (int i = 0; i < s.n; i++) place[s.now.number[i]] = i;
    fprintf(file, "%d\nLattice=\"%.4f 0 0 0 %.4f 0 0 0 %.4f\" ", s.n, side, side, side);
    fprintf(file, "Properties=species:S:1:pos:R:3 Time=%.3f\n", DT * (double)step);
    for (int i : place) {
        Atom<float> a = s.now.atom[i];
        fprintf(file, "%s %.4f %.4f %.4f\n", s.now.motion[i].mass == 1 ? "Na" : "Cl",
                angstroms * a.x, angstroms * a.y, angstroms * a.z);
    }
}

struct Spot {
    float height, x, y, z;  // towards the eye, and the surface's normal
    int kind;               // 0 is the background
    float heat;             // from 0 for an atom at rest to 1 for a very fast one
};

// Looks at the box from above a corner, and keeps in each pixel the nearest ball.
static std::vector<Spot> drop_balls(const System &s, int size) {
    std::vector<Spot> spots((size_t)size * size, {-INFINITY, 0, 0, 0, 0, 0});
    const float turn = 0.6f, tilt = 0.42f, half = s.box.side / 2, scale = size / (3.2f * half + 2);
    for (int i = 0; i < s.n; i++) {
        float x = s.now.atom[i].x - half, y = s.now.atom[i].y - half, z = s.now.atom[i].z - half;
        float away = x * sinf(turn) + y * cosf(turn);
        float column = size / 2.f + scale * (x * cosf(turn) - y * sinf(turn));
        float row = size / 2.f - scale * (z * cosf(tilt) + away * sinf(tilt));
        float height = scale * (z * sinf(tilt) - away * cosf(tilt));
        Motion<float> m = s.now.motion[i];
        float heat = 1 - expf(-m.mass * (m.x * m.x + m.y * m.y + m.z * m.z) / 8);
        int kind = m.mass == 1 ? 1 : 2;
        float radius = scale * (kind == 1 ? 0.5f : 0.6f);
        for (int v = (int)fmaxf(0, row - radius); v < row + radius && v < size; v++)
            for (int u = (int)fmaxf(0, column - radius); u < column + radius && u < size; u++) {
                float nx = (u + 0.5f - column) / radius, ny = (row - v - 0.5f) / radius;
                float nz = sqrtf(fmaxf(0, 1 - nx * nx - ny * ny));
                Spot &spot = spots[(size_t)v * size + u];
                if (nz > 0 && height + radius * nz > spot.height)
                    spot = {height + radius * nz, nx, ny, nz, kind, heat};
            }
    }
    return spots;
}

// A spot is darkened by the share of its surroundings that stands higher, which shows the depth.
static float openness(const std::vector<Spot> &spots, int size, int u, int v) {
    enum { LOOKS = 48 };
    float open = 0, height = spots[(size_t)v * size + u].height;
    for (int k = 1; k <= LOOKS; k++) {
        float reach = 0.06f * size * k / LOOKS, angle = 2.39996f * k;  // a sunflower's spiral
        int x = u + (int)(reach * cosf(angle)), y = v + (int)(reach * sinf(angle));
        bool within = x >= 0 && x < size && y >= 0 && y < size;
        float rise = within ? fmaxf(0, spots[(size_t)y * size + x].height - height) : 0;
        open += reach / (reach + 2 * rise);
    }
    return open / LOOKS;
}

// The two kinds of ion are white and blue at rest, and glow like embers as they speed up.
static std::vector<uint8_t> picture_of(const System &s, int size) {
    static const float cold[3][3] = {
        {0.001f, 0.0015f, 0.005f}, {0.55f, 0.75f, 0.9f}, {0.01f, 0.16f, 0.7f}};
    static const float hot[3][3] = {{0, 0, 0}, {1.5f, 0.6f, 0.04f}, {1.3f, 0.1f, 0.015f}};
    std::vector<Spot> spots = drop_balls(s, size);
    std::vector<uint8_t> rgb(3 * spots.size());
#pragma omp parallel for schedule(dynamic)
    for (int v = 0; v < size; v++)
        for (int u = 0; u < size; u++) {
            size_t i = (size_t)v * size + u;
            Spot spot = spots[i];
            float open = spot.kind ? powf(openness(spots, size, u, v), 3) : 1;
            float lit = 0.3f + 1.3f * fmaxf(0, -0.45f * spot.x + 0.6f * spot.y + 0.66f * spot.z);
            float gleam = powf(fmaxf(0, -0.247f * spot.x + 0.329f * spot.y + 0.911f * spot.z), 60);
            for (int k = 0; k < 3; k++) {
                float colour = cold[spot.kind][k] * (1 - spot.heat) * (1 - spot.heat) +
                               hot[spot.kind][k] * spot.heat * spot.heat;
                float light = open * (colour * (spot.kind ? lit : 1) + 0.6f * gleam);
                rgb[3 * i + k] = (uint8_t)(255 * powf(fminf(1, light), 1 / 2.2f));
            }
        }
    return rgb;
}

struct Recording {
    const char *picture, *trajectory;
    int64_t frames, size;
    FILE *file;
};

static void record(Recording &r, const System &s, int64_t frame, int64_t step) {
    if (r.trajectory) {
        if (!r.file) r.file = fopen(r.trajectory, "w");
        if (r.file) write_xyz(r.file, s, step);
        if (!r.file || fflush(r.file) != 0 || ferror(r.file))
            lab_fail("cannot write '%s': %s", r.trajectory, strerror(errno));
    }
    if (!r.picture) return;
    std::vector<uint8_t> rgb = picture_of(s, (int)r.size);
    if (r.frames)
        lab_write_frame(r.picture, frame, rgb.data(), r.size, r.size);
    else
        lab_write_image(r.picture, rgb.data(), r.size, r.size);
}
