// The `limit` row of every lesson that memory bounds: a copy from device to device.
#ifndef PROBLEMS_COPY_LIMIT_H
#define PROBLEMS_COPY_LIMIT_H

#include "../lab.h"

static __global__ void copy_limit_fill(uint64_t *words, int64_t n) {
    int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) words[i] = lab_hash(i);
}

static __global__ void copy_limit_kernel(const uint4 *from, uint4 *to, int64_t n) {
    int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) to[i] = from[i];
}

// The faster of cudaMemcpy and a kernel. The rate counts each byte twice: read, and written.
static inline void copy_limit_row(size_t bytes) {
    if (LAB_SIMULATED) {
        lab_skip_row("copy", LAB_LIMIT, "Only a real GPU has a bandwidth to measure.");
        return;
    }
    if (!lab_row("copy", LAB_LIMIT)) return;
    int64_t n = (int64_t)(bytes + 15) / 16, words = 2 * n;
    uint64_t *from, *to;
    CUDA_CHECK(cudaMalloc(&from, words * sizeof(uint64_t)));
    CUDA_CHECK(cudaMalloc(&to, words * sizeof(uint64_t)));
    copy_limit_fill<<<lab_blocks(words, 256), 256>>>(from, words);
    while (lab_repeat()) CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice));
    lab_record by_memcpy = *lab_current();
    while (lab_repeat())
        copy_limit_kernel<<<lab_blocks(n, 256), 256>>>((uint4 *)from, (uint4 *)to, n);
    if (by_memcpy.seconds < lab_current()->seconds) *lab_current() = by_memcpy;
    lab_rate(2.0 * (double)bytes, "GB/s");
    if (2 * bytes < (size_t)lab_gpu_attribute(cudaDevAttrL2CacheSize))
        lab_note("The data fits in the L2 cache, so these are not the rates of the memory.");
    CUDA_CHECK(cudaFree(from));
    CUDA_CHECK(cudaFree(to));
}

#endif
