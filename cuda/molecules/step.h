// One step with cell lists, on each processor: move and count, scan, file away, find the forces.
// The middle of that is a counting sort. A step with dt = 0 only sorts and finds the first forces.
#pragma once
#include "cells.h"

#include <utility>

// The count that an atomic add returns is also the atom's place in its cell.
__global__ void move_and_count(System s, float dt) {
    int i = thread_index();
    if (i < s.n) s.rank[i] = atomicAdd(&s.start[move_atom(s, i, dt)], 1);
}

// Counts become starts by an exclusive scan. There are few cells, so one block is enough.
enum { SCAN_BLOCK = 1024 };
__global__ void __launch_bounds__(SCAN_BLOCK) scan_counts(int *start, int size) {
    __shared__ int totals[SCAN_BLOCK];
    int t = threadIdx.x, share = (size + blockDim.x - 1) / blockDim.x;
    int begin = min(t * share, size), end = min(begin + share, size), own = 0;
    for (int c = begin; c < end; c++) own += start[c];
    int sum = own;
    for (int reach = 1; reach < (int)blockDim.x; reach *= 2) {
        totals[t] = sum;
        __syncthreads();
        if (t >= reach) sum += totals[t - reach];
        __syncthreads();
    }
    for (int c = begin, before = sum - own; c < end; c++) {
        int count = start[c];
        start[c] = before;
        before += count;
    }
}

__global__ void file_atoms(System s) {
    if (thread_index() < s.n) file_atom(s, thread_index());
}

// The threads of a warp hold atoms of two or three cells, so they read the same neighbours at the
// same time, and the cache does the work of a shared tile.
__global__ void push_atoms(System s, float dt) {
    if (thread_index() < s.n) push_atom(s, thread_index(), dt);
}

static void step_on_gpu(System &s, float dt) {
    int size = cell_count(s.box) + 1;
    unsigned blocks = lab_blocks(s.n, BLOCK), scanners = size > SCAN_BLOCK ? SCAN_BLOCK : 32;
    CUDA_CHECK(cudaMemsetAsync(s.start, 0, size * sizeof(int)));
    move_and_count<<<blocks, BLOCK>>>(s, dt);
    scan_counts<<<1, scanners>>>(s.start, size);
    file_atoms<<<blocks, BLOCK>>>(s);
    std::swap(s.now, s.sorted);
    push_atoms<<<blocks, BLOCK>>>(s, dt);
}

static void step_on_cpu(System &s, float dt) {
    int size = cell_count(s.box) + 1;
    memset(s.start, 0, size * sizeof(int));
#pragma omp parallel for
    for (int i = 0; i < s.n; i++) {
        int *count = &s.start[move_atom(s, i, dt)];
#pragma omp atomic capture
        s.rank[i] = (*count)++;
    }
    for (int c = 0, before = 0; c < size; c++) before += std::exchange(s.start[c], before);
#pragma omp parallel for
    for (int i = 0; i < s.n; i++) file_atom(s, i);
    std::swap(s.now, s.sorted);
#pragma omp parallel for schedule(dynamic, 256)
    for (int i = 0; i < s.n; i++) push_atom(s, i, dt);
}
