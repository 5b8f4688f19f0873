// For the code that ../profiling.py writes.
#ifndef PTX_PROFILING_H
#define PTX_PROFILING_H

#include "ptx_arithmetic.h"
#include "ptx_module.h"

// Zero, infinite, not a number, or so near the ends of the range that a step might leave it.
PTX_INLINE bool ptx_is_extreme_f32(f32 x) {
    return !(__builtin_fabsf(x) >= 0x1p-101f && __builtin_fabsf(x) <= 0x1p126f);
}

PTX_INLINE bool ptx_is_extreme_f64(f64 x) {
    return !(__builtin_fabs(x) >= 0x1p-969 && __builtin_fabs(x) <= 0x1p1022);
}

// The arguments name a function's basic blocks that are in loops.
#define PTX_LOOP_COUNTS(...)                                                                       \
    static const u32 loop_names[] = {__VA_ARGS__};                                                 \
    enum { LOOP_BLOCKS = sizeof loop_names / sizeof *loop_names };                                 \
    const u64 usual_runs = sim_usual_runs;                                                         \
    u64 late_runs[LOOP_BLOCKS] = {0}, runs = 0, most_runs = 0
#define PTX_COUNT_RUN(number)                                                                      \
    if (__builtin_expect(++runs > usual_runs, 0)) late_runs[number]++
#define PTX_REPORT_RUNS(total)                                                                     \
    if ((total) > usual_runs)                                                                      \
    sim_observe_long_loops(&(sim_loop_counts){total, LOOP_BLOCKS, loop_names, late_runs})

// In a loop over threads, all go on from a barrier with the count of the slowest.
#define PTX_ROUND_OF_RUNS const u64 runs_before = runs = most_runs
#define PTX_NEXT_THREADS_RUNS most_runs = runs > most_runs ? runs : most_runs, runs = runs_before

#endif
