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
    __device__ void arrive() {
        HOPPER("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address(this)) : "memory");
    }
    __device__ void arrive_and_expect(int bytes) {
        HOPPER("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address(this)),
               "r"(bytes)
               : "memory");
    }
    // At this barrier's twin in the cluster's block `rank`.
    __device__ void arrive_in(int rank) {
        HOPPER("{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
               "  mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(address(this)),
               "r"(rank)
               : "memory");
    }
    // Waits for the end of the phase with this parity. On a new barrier, parity 1 is already over.
    __device__ void wait(int parity) {
        unsigned over = 0;
        while (!over)  // NOLINT: the instruction sets it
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

// A warp group gives up registers, so that another of its block can take them.
template <int REGISTERS> __device__ inline void shrink_registers_to() {
    HOPPER("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(REGISTERS));
}
template <int REGISTERS> __device__ inline void grow_registers_to() {
    HOPPER("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(REGISTERS));
}

// Fetches a tensor map into the accelerator's cache, ahead of its first use.
__device__ inline void tma_prefetch(const CUtensorMap &map) {
    HOPPER("prefetch.tensormap [%0];" ::"l"(&map));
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

// The hint says that the L2 cache should evict these lines first: nothing will read them soon.
__device__ inline void tma_store(const CUtensorMap &map, int row, int col, const void *from) {
    HOPPER("{ .reg .b64 hint; createpolicy.fractional.L2::evict_first.b64 hint;"
           "  cp.async.bulk.tensor.2d.global.shared::cta.bulk_group.L2::cache_hint"
           "  [%0, {%1, %2}], [%3], hint; cp.async.bulk.commit_group; }" ::"l"(&map),
           "r"(col), "r"(row), "r"(address(from))
           : "memory");
}

// Waits until all but this thread's latest PENDING stores have read their shared memory.
template <int PENDING> __device__ inline void tma_wait_for_stores() {
    HOPPER("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}
