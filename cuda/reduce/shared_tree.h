// Rung 3: each block halves its own items in shared memory, and adds its sum with one atomic.
//
// Removes: the launches and the traffic between levels. Memory is read once.
// Remains: every level costs a barrier and three accesses to shared memory.
#pragma once
#include "job.h"

// The first level of the tree happens as the items are loaded, so that no thread starts idle.
__device__ inline double my_two_items(const float *x, int64_t n) {
    int64_t i = (int64_t)blockIdx.x * 2 * blockDim.x + threadIdx.x, j = i + blockDim.x;
    float first = i < n ? x[i] : 0, second = j < n ? x[j] : 0;
    return (double)first + second;
}

__global__ void add_by_tree(const float *x, int64_t n, double *total) {
    extern __shared__ double partial[];  // its size is the third argument of the launch
    int t = threadIdx.x;
    partial[t] = my_two_items(x, n);
    // Rounding the half up makes this right for any block, not only for a power of two.
    for (int left = blockDim.x; left > 1; left = (left + 1) / 2) {
        __syncthreads();  // the level before is complete
        int partner = t + (left + 1) / 2;
        if (partner < left) partial[t] += partial[partner];
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

static void sum_shared_tree(Job job) {
    size_t shared = job.block * sizeof(double);
    CUDA_CHECK(cudaMemsetAsync(job.total, 0, sizeof(double)));
    add_by_tree<<<lab_blocks(job.n, 2 * job.block), job.block, shared>>>(job.x, job.n, job.total);
}
