// Hopper's own instructions, one small function each. The PTX ISA manual defines them.
#pragma once

#include <cuda.h>

// They exist only in sm_90a. For any other target they become traps, and main skips their rows.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define HOPPER(...) asm volatile(__VA_ARGS__)
#else
#define HOPPER(...) __trap()
#pragma nv_diag_suppress 177, 550  // their operands then go unused
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

__device__ inline unsigned address(const void *shared) {
    return (unsigned)__cvta_generic_to_shared(shared);
}

// A barrier in shared memory that counts arrivals and bytes. When both counts are complete its
// phase flips and it starts again. Arriving and waiting are separate: neither implies the other.
struct Barrier {
    uint64_t state;

    __device__ void init(int arrivals) {
        HOPPER("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address(this)), "r"(arrivals)
               : "memory");
        HOPPER("fence.mbarrier_init.release.cluster;" ::: "memory");
    }
    __device__ void arrive_and_expect(int bytes) {
        HOPPER("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address(this)),
               "r"(bytes)
               : "memory");
    }
    // At this barrier's twin in the cluster's block `rank`. A lone block is rank 0 of its own.
    __device__ void arrive_in(int rank) {
        HOPPER("{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
               "  mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(address(this)),
               "r"(rank)
               : "memory");
    }
    // Waits for the end of the phase with this parity. On a new barrier, parity 1 is already over.
    __device__ void wait(int parity) {
        unsigned over = 0;
        while (!over)
            HOPPER("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
                   "  selp.u32 %0, 1, 0, p; }"
                   : "=r"(over)
                   : "r"(address(this)), "r"(parity)
                   : "memory");
    }
};

// A barrier for all threads of the cluster's blocks.
__device__ inline void sync_cluster() {
    HOPPER("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// The tensor memory accelerator copies the box at (row, col), and reports its bytes to `done`.
__device__ inline void tma_load(void *to, const CUtensorMap &map, int row, int col, Barrier &done) {
    HOPPER("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
           " [%0], [%1, {%2, %3}], [%4];" ::"r"(address(to)),
           "l"(&map), "r"(col), "r"(row), "r"(address(&done))
           : "memory");
}

// The same, into both blocks of a cluster of two.
__device__ inline void tma_load_for_both(void *to, const CUtensorMap &map, int row, int col,
                                         Barrier &done) {
    HOPPER("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
           ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(address(to)),
           "l"(&map), "r"(col), "r"(row), "r"(address(&done)), "h"((uint16_t)3)
           : "memory");
}

// Makes this thread's ordinary stores to shared memory visible to the accelerator.
__device__ inline void tma_fence() { HOPPER("fence.proxy.async.shared::cta;" ::: "memory"); }

__device__ inline void tma_store(const CUtensorMap &map, int row, int col, const void *from) {
    HOPPER("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
           "cp.async.bulk.commit_group;" ::"l"(&map),
           "r"(col), "r"(row), "r"(address(from))
           : "memory");
}

// Waits until all but this thread's latest PENDING stores have read their shared memory.
template <int PENDING> __device__ inline void tma_wait_for_stores() {
    HOPPER("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}

// Tells wgmma where a swizzled tile lies: groups of 8 rows are 1024 bytes apart, and groups of 64
// columns `across` bytes. Each field counts in 16 bytes, and bit 62 names the 128-byte swizzle.
__device__ inline uint64_t describe(const void *tile, uint64_t across) {
    return (address(tile) & 0x3ffff) >> 4 | across >> 4 << 16 | 1024ull >> 4 << 32 | 1ull << 62;
}

// Four warps, called a warp group, start sum += A B for A of 64 x 16 and B of 16 x 256, both in
// shared memory. With `keep` false it is sum = A B. The last operand says that B lies row by row.
#define SUMS_4(i) "+f"(sum[i]), "+f"(sum[i + 1]), "+f"(sum[i + 2]), "+f"(sum[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)
#define TEN(t)                                                                                     \
    "%" #t "0, %" #t "1, %" #t "2, %" #t "3, %" #t "4, %" #t "5, %" #t "6, %" #t "7, %" #t         \
    "8, %" #t "9, "
__device__ inline void wgmma(float (&sum)[128], uint64_t a, uint64_t b, bool keep) {
    // clang-format off
    HOPPER("{ .reg .pred keep; setp.ne.u32 keep, %130, 0;"
           "  wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
           TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
           "%120, %121, %122, %123, %124, %125, %126, %127}, %128, %129, keep, 1, 1, 0, 1; }"
           : SUMS_64(0), SUMS_64(64) : "l"(a), "l"(b), "r"((unsigned)keep));
    // clang-format on
}

__device__ inline void wgmma_begin() { HOPPER("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void wgmma_commit() { HOPPER("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Waits until only the latest group is still running.
__device__ inline void wgmma_wait_for_earlier() {
    HOPPER("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

// Waits for all of them. Naming the sums keeps the compiler from reading them any sooner.
__device__ inline void wgmma_wait_for(float (&sum)[128]) {
    HOPPER("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(64)::"memory");
}
