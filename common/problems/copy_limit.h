// The `limit` row of every lesson that memory bounds: a copy from device to device.
#ifndef PROBLEMS_COPY_LIMIT_H
#define PROBLEMS_COPY_LIMIT_H

#include "../lab.h"

static __global__ void copy_limit_fill(uint64_t *words, int64_t n) {
    int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) words[i] = lab_hash(i);
}

// The rate counts each byte twice, once read and once written.
static inline void copy_limit_row(size_t bytes) {
    if (LAB_SIMULATED) {
        lab_skip_row("copy", LAB_LIMIT, "Only a real GPU has a bandwidth to measure.");
        return;
    }
    if (!lab_row("copy", LAB_LIMIT)) return;
    int64_t words = (int64_t)(bytes + 7) / 8;
    uint64_t *from, *to;
    CUDA_CHECK(cudaMalloc(&from, words * sizeof(uint64_t)));
    CUDA_CHECK(cudaMalloc(&to, words * sizeof(uint64_t)));
    copy_limit_fill<<<lab_blocks(words, 256), 256>>>(from, words);
    while (lab_repeat()) CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice));
    lab_rate(2.0 * (double)bytes, "GB/s");
    if (2 * bytes < (size_t)lab_gpu_attribute(cudaDevAttrL2CacheSize))
        lab_note("The data fits in the L2 cache, so these are not the rates of the memory.");
    CUDA_CHECK(cudaFree(from));
    CUDA_CHECK(cudaFree(to));
}

#endif
