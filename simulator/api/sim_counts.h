// What the simulator counted, for a program that wants to show or judge it.
#ifndef SIM_COUNTS_H
#define SIM_COUNTS_H

#include <stdint.h>

// The list of counters. A request is one load or store instruction, run by the active lanes of one
// warp. The first three are counted in every build.
#define SIM_COUNTERS(X)                                                                            \
    X(launches)                                                                                    \
    X(threads)                                                                                     \
    X(largest_launch) /* in threads */                                                             \
    X(global_requests)                                                                             \
    X(global_sectors)       /* 32-byte pieces of memory, summed over the requests */               \
    X(global_lanes)         /* active lanes, likewise */                                           \
    X(global_load_requests) /* the other requests are stores */                                    \
    X(global_load_sectors)                                                                         \
    X(shared_requests)                                                                             \
    X(shared_wavefronts) /* passes through the 32 banks */                                         \
    X(shared_conflicts)  /* those passes that bank conflicts caused */                             \
    X(constant_requests)                                                                           \
    X(constant_addresses) /* different addresses, summed over the requests */                      \
    X(global_atomics)     /* one for each thread's operation */                                    \
    X(shared_atomics)                                                                              \
    X(warp_steps)    /* basic blocks, which are stretches of code with no branch, run by warps */  \
    X(lane_steps)    /* and by lanes */                                                            \
    X(barriers)      /* one for each block */                                                      \
    X(host_steps)    /* basic blocks run by the host, in .cu files */                              \
    X(bytes_to_host) /* copied from device memory */                                               \
    X(shared_atomic_requests)                                                                      \
    X(shared_atomic_wavefronts) /* lanes on the same word share a pass, as for a load */

#define SIM_COUNTER(name) uint64_t name;
typedef struct simCounts {
    SIM_COUNTERS(SIM_COUNTER)
} simCounts;
#undef SIM_COUNTER

#ifdef __cplusplus
extern "C" {
#endif

// Waits for the device, and gives the counts since the last call. Returns 1 if the program was
// built with --count or --check, and otherwise 0.
int simTakeCounts(simCounts *counts);

// Has `action` called once, in the middle of a kernel, when the program's threads have taken this
// many steps in all: basic blocks and accesses. It is a measure of time that is the same in every
// run. It is called sooner if the first blocks of a long launch show that the rest will get there.
// The action may not call CUDA. It is never called if the table by line is wanted.
void simAfterSteps(uint64_t steps, void (*action)(void));

#ifdef __cplusplus
}
#endif
#endif
