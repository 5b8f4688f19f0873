// A system's memory on either processor, and the crystal of salt that it starts as.
#pragma once
#include "cells.h"

template <typename T> static void allocate(T *&array, int64_t count, bool on_gpu) {
    if (on_gpu)
        CUDA_CHECK(cudaMalloc(&array, count * sizeof(T)));
    else
        array = LAB_ALLOC(T, count);
}

static Atoms new_atoms(int n, bool on_gpu) {
    Atoms atoms = {};
    allocate(atoms.atom, n, on_gpu);
    allocate(atoms.motion, n, on_gpu);
    allocate(atoms.number, n, on_gpu);
    return atoms;
}

static System new_system(int n, Box box, bool on_gpu) {
    System s = {n, box, new_atoms(n, on_gpu), new_atoms(n, on_gpu), NULL, NULL, NULL};
    allocate(s.force, n, on_gpu);
    allocate(s.rank, n, on_gpu);
    allocate(s.start, cell_count(box) + 1, on_gpu);
    return s;
}

static void free_system(const System &s, bool on_gpu) {
    void *arrays[] = {s.now.atom,      s.now.motion, s.now.number, s.sorted.atom, s.sorted.motion,
                      s.sorted.number, s.force,      s.rank,       s.start};
    for (void *array : arrays) on_gpu ? CUDA_CHECK(cudaFree(array)) : free(array);
}

static void copy_system(const System &to, const System &from, cudaMemcpyKind way) {
    size_t n = from.n;
    CUDA_CHECK(cudaMemcpy(to.now.atom, from.now.atom, n * sizeof(Atom<float>), way));
    CUDA_CHECK(cudaMemcpy(to.now.motion, from.now.motion, n * sizeof(Motion<float>), way));
    CUDA_CHECK(cudaMemcpy(to.now.number, from.now.number, n * sizeof(int), way));
    CUDA_CHECK(cudaMemcpy(to.force, from.force, n * sizeof(Force<float>), way));
    CUDA_CHECK(cudaMemcpy(to.start, from.start, (cell_count(from.box) + 1) * sizeof(int), way));
}

struct Recipe {
    double density, temperature, charge;
    int uneven;  // the heat rises from none at one edge of the crystal to all at the opposite one
};

// Light positive and heavy negative ions alternate on a cubic lattice, each a little off its site.
// They fill it layer by layer. At a low density the crystal hangs in the middle of an empty box.
static System new_salt(int n, Recipe recipe) {
    int sites = 2;
    while ((int64_t)sites * sites * sites < n) sites += 2;
    double room = cbrt(1 / recipe.density), side = fmax(sites * room, 3.01 * CUTOFF);
    double spacing = fmin(room, 1.08), margin = (side - sites * spacing) / 2;
    System s = new_system(n, {(float)side, (int)(side / (1.001 * CUTOFF))}, false);
    for (int i = 0; i < n; i++) {
        int site[3] = {i % sites, i / sites % sites, i / sites / sites};
        bool positive = (site[0] + site[1] + site[2]) % 2 == 0;
        float mass = positive ? 1 : 1.5f, place[3], speed[3];
        double heat = recipe.temperature;
        if (recipe.uneven) heat *= pow((site[0] + site[2]) / (2.0 * sites - 2), 5);
        for (int k = 0; k < 3; k++) {
            uint64_t draw = 6 * (uint64_t)i + k;
            place[k] = margin + (site[k] + 0.46 + 0.08 * lab_uniform(draw)) * spacing;
            speed[k] = (lab_uniform(draw + 3) - 0.5) * sqrt(12 * heat / mass);
        }
        s.now.atom[i] = {place[0], place[1], place[2], (positive ? 1 : -1) * (float)recipe.charge};
        s.now.motion[i] = {speed[0], speed[1], speed[2], mass};
        s.now.number[i] = i;
        s.force[i] = {0, 0, 0, 0};
    }
    memset(s.start, 0, (cell_count(s.box) + 1) * sizeof(int));
    return s;
}
