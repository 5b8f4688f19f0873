// The `limit` row of a lesson that reads much and writes little: a kernel that only reads. Memory
// runs a little faster that way than in a copy, where it must keep changing direction.
#ifndef PROBLEMS_READ_LIMIT_H
#define PROBLEMS_READ_LIMIT_H

#include "../lab.h"

enum { READ_LIMIT_BLOCK = 512, READ_LIMIT_LOADS = 4 };

static __device__ unsigned read_limit_sink;

static __global__ void read_limit_kernel(const uint4 *data, int64_t n) {
    int64_t first = (int64_t)blockIdx.x * READ_LIMIT_BLOCK * READ_LIMIT_LOADS + threadIdx.x;
    unsigned mix = 0;
#pragma unroll
    for (int k = 0; k < READ_LIMIT_LOADS; k++) {
        int64_t i = first + k * READ_LIMIT_BLOCK;
        uint4 words = i < n ? __ldcs(&data[i]) : make_uint4(0, 0, 0, 0);
        mix += words.x + words.y + words.z + words.w;
    }
    // The compiler drops loads whose values can have no effect.
    if (mix == 0x9e3779b9u) atomicAdd(&read_limit_sink, 1u);
}

static inline void read_limit_row(const void *data, size_t bytes) {
    if (LAB_SIMULATED) {
        lab_skip_row("read", LAB_LIMIT, "Only a real GPU has a bandwidth to measure.");
        return;
    }
    if (!lab_row("read", LAB_LIMIT)) return;
    int64_t n = (int64_t)(bytes / sizeof(uint4));
    unsigned blocks = lab_blocks(n, READ_LIMIT_BLOCK * READ_LIMIT_LOADS);
    while (lab_repeat()) read_limit_kernel<<<blocks, READ_LIMIT_BLOCK>>>((const uint4 *)data, n);
    lab_rate((double)n * sizeof(uint4), "GB/s");
    if (bytes < (size_t)lab_gpu_attribute(cudaDevAttrL2CacheSize))
        lab_note("The data fits in the L2 cache, so these are not the rates of the memory.");
}

#endif
