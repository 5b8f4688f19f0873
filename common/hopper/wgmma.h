// Hopper's matrix instruction. Four warps, called a warp group, start sum += A B for A of 64 x 16
// and B of 16 x WIDTH, both in shared memory. Each thread holds WIDTH / 2 of the sums.
#pragma once
#include "hopper_ptx.h"

// Tells wgmma where a swizzled tile lies: groups of 8 rows are 1024 bytes apart, and groups of 64
// columns `across` bytes. Each field counts in 16 bytes, and bit 62 names the 128-byte swizzle.
__device__ inline uint64_t describe(const void *tile, uint64_t across) {
    return (address(tile) & 0x3ffff) >> 4 | across >> 4 << 16 | 1024ull >> 4 << 32 | 1ull << 62;
}

// PTX wants every register by name, so macros write out the lists: of operands, and of %0, %1, ...
// clang-format off
#define SUMS_4(i) "+f"(sum[i]), "+f"(sum[i + 1]), "+f"(sum[i + 2]), "+f"(sum[i + 3])  // NOLINT
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)  // NOLINT
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 16)  // NOLINT
#define TEN(t) "%" #t "0, %" #t "1, %" #t "2, %" #t "3, %" #t "4, %" #t "5, %" #t "6, %" #t "7, %" #t "8, %" #t "9, "
#define FIRST_30 TEN() TEN(1) TEN(2)
#define FIRST_60 FIRST_30 TEN(3) TEN(4) TEN(5)
#define FIRST_90 FIRST_60 TEN(6) TEN(7) TEN(8)
#define FIRST_120 FIRST_90 TEN(9) TEN(10) TEN(11)

// With `keep` false it is sum = A B. The last operand says that B lies row by row.
#define WGMMA(width, sums, a_and_b, keep_, ...)                                                    \
    HOPPER("{ .reg .pred keep; setp.ne.u32 keep, " keep_ ", 0;"                                    \
           "  wgmma.mma_async.sync.aligned.m64n" #width "k16.f32.f16.f16"                          \
           "  {" sums "}, " a_and_b ", keep, 1, 1, 0, 1; }"                                        \
           : __VA_ARGS__ : "l"(a), "l"(b), "r"((unsigned)keep))

__device__ inline void wgmma(float (&sum)[32], uint64_t a, uint64_t b, bool keep) {
    WGMMA(64, FIRST_30 "%30, %31", "%32, %33", "%34", SUMS_32(0));
}
__device__ inline void wgmma(float (&sum)[64], uint64_t a, uint64_t b, bool keep) {
    WGMMA(128, FIRST_60 "%60, %61, %62, %63", "%64, %65", "%66", SUMS_32(0), SUMS_32(32));
}
__device__ inline void wgmma(float (&sum)[96], uint64_t a, uint64_t b, bool keep) {
    WGMMA(192, FIRST_90 "%90, %91, %92, %93, %94, %95", "%96, %97", "%98",
          SUMS_32(0), SUMS_32(32), SUMS_32(64));
}
__device__ inline void wgmma(float (&sum)[128], uint64_t a, uint64_t b, bool keep) {
    WGMMA(256, FIRST_120 "%120, %121, %122, %123, %124, %125, %126, %127", "%128, %129", "%130",
          SUMS_32(0), SUMS_32(32), SUMS_32(64), SUMS_32(96));
}
// clang-format on

__device__ inline void wgmma_begin() { HOPPER("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void wgmma_commit() { HOPPER("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Waits until only the latest group is still running.
__device__ inline void wgmma_wait_for_earlier() {
    HOPPER("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

// Waits for all of them. Naming the sums keeps the compiler from reading them any sooner.
template <int SLABS, int COUNT> __device__ inline void wgmma_wait_for(float (&sums)[SLABS][COUNT]) {
    HOPPER("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
    for (int i = 0; i < SLABS * COUNT; i++) HOPPER("" : "+f"(sums[i / COUNT][i % COUNT])::"memory");
}
