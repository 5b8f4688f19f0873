// Every atom against every other: n^2 forces, with no cutoff and no box. Each pair is worked out
// twice, once by each atom's thread. That is cheaper than the atomic adds that sharing would need.
#pragma once
#include "physics.h"

template <typename real>
__global__ void forces_all_pairs(const Atom<real> *atoms, Force<real> *forces, int n) {
    int i = thread_index();
    if (i >= n) return;
    Atom<real> me = atoms[i];
    real x = 0, y = 0, z = 0;
    for (int j = 0; j < n; j++) add_pair(me, atoms[j], x, y, z);
    forces[i] = {x, y, z, 0};
}

// The block's threads all want the same atoms, so each fetches one into a tile that all then read.
// A thread past the end has no atom of its own, but must still reach the barriers.
template <typename real>
__global__ void forces_tiles(const Atom<real> *atoms, Force<real> *forces, int n) {
    __shared__ Atom<real> tile[BLOCK];
    int i = thread_index();
    Atom<real> me = atoms[i < n ? i : 0];
    real x = 0, y = 0, z = 0;
    for (int first = 0; first < n; first += blockDim.x) {
        int count = min(n - first, (int)blockDim.x);
        if ((int)threadIdx.x < count) tile[threadIdx.x] = atoms[first + threadIdx.x];
        __syncthreads();  // the tile is full
#pragma unroll 8
        for (int j = 0; j < count; j++) add_pair(me, tile[j], x, y, z);
        __syncthreads();  // and all have read it
    }
    if (i < n) forces[i] = {x, y, z, 0};
}

// On the CPU the lanes of a vector take 16 atoms i, as the threads of a warp do, and share each j.
static void forces_on_cpu(const Atom<float> *atoms, Force<float> *forces, int n) {
    enum { LANES = 16 };
#pragma omp parallel for schedule(dynamic)
    for (int first = 0; first < n; first += LANES) {
        float ax[LANES], ay[LANES], az[LANES], q[LANES];
        float x[LANES] = {}, y[LANES] = {}, z[LANES] = {};
        for (int i = 0; i < LANES; i++) {
            Atom<float> me = atoms[first + i < n ? first + i : 0];
            ax[i] = me.x, ay[i] = me.y, az[i] = me.z, q[i] = me.charge;
        }
        for (int j = 0; j < n; j++) {
#pragma omp simd simdlen(LANES)
            for (int i = 0; i < LANES; i++)
                add_pair(ax[i] - atoms[j].x, ay[i] - atoms[j].y, az[i] - atoms[j].z,
                         q[i] * atoms[j].charge, x[i], y[i], z[i]);
        }
        for (int i = 0; i < LANES && first + i < n; i++) forces[first + i] = {x[i], y[i], z[i], 0};
    }
}
