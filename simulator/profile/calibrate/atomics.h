// Atomic operations on global memory, which L2 carries out.
#ifndef CALIBRATE_ATOMICS_H
#define CALIBRATE_ATOMICS_H

#include "measure.h"

// Of each warp, `lanes` lanes add. Groups of `together` lanes go to neighbouring numbers, at one
// of `places` random places that lie `apart` numbers from each other.
struct Pattern {
    unsigned lanes, together, places, apart;
};

template <class Number> __global__ void add(Number *sums, Pattern p, int steps) {
    if (threadIdx.x % 32 >= p.lanes) return;
    unsigned at = scramble(thread_number() / p.together), lane = threadIdx.x % p.together;
#pragma unroll 4
    for (int step = 0; step < steps; step++) {
        at = at * 1664525 + 1013904223;
        atomicAdd(&sums[(at >> 8 & (p.places - 1)) * p.apart + lane], (Number)(at & 3));
    }
}

// Seconds for each warp's request.
template <class Number> double request_seconds(Pattern p) {
    auto run = [=](int steps) { add<Number><<<sms, 512>>>((Number *)arena, p, steps); };
    return seconds_per_step(run, p.lanes > p.places ? 16 : 512) / (sms * 16);
}

// Each `group` of neighbouring threads adds to one sum, so the sums in use move on with the blocks.
template <class Number> __global__ void add_to_group(Number *sums, unsigned group) {
    atomicAdd(&sums[thread_number() / group], (Number)(threadIdx.x & 3));
}

// Seconds for each lane's update, against the bytes that the resident blocks update between them.
template <class Number> void measure_window(const char *name) {
    const int blocks = 8 * full_grid;
    for (unsigned group = 1 << 17; group >= 32; group /= 4) {
        auto run = [=] { add_to_group<<<blocks, 256>>>((Number *)arena, group); };
        report(name, 32 + 4.0 * full_grid * 256 / group, seconds(run, 1) / blocks / 256);
    }
}

// Each addition waits for the result of the one before. The memory holds zeros, and keeps them.
__global__ void chase_atomics(unsigned *memory, unsigned lines, int steps) {
    unsigned at = scramble(blockIdx.x), old = 0;
#pragma unroll 8
    for (int step = 0; step < steps; step++) {
        at = at * 1664525 + 1013904223;
        old = atomicAdd(memory + (at >> 7 & (lines - 1)) * 32, old);
    }
    keep(old);
}

__global__ void store_and_fence(volatile unsigned *memory, int steps) {
    for (int step = 0; step < steps; step++) {
        memory[32 * blockIdx.x] = 0;
        __threadfence();
    }
}

// A count goes round the blocks, of which each waits for the one before it. All must be resident.
__global__ void relay(volatile int *counts, int rounds) {
    unsigned before = (blockIdx.x + gridDim.x - 1) % gridDim.x;
    for (int round = 1; round <= rounds; round++) {
        while (counts[32 * before] < round - (blockIdx.x == 0)) continue;
        counts[32 * blockIdx.x] = round;
    }
}

static void measure_waits() {
    auto chase = [](int steps) { chase_atomics<<<sms, 1>>>((unsigned *)arena, 1 << 13, steps); };
    auto fence = [](int steps) { store_and_fence<<<sms, 1>>>((unsigned *)arena, steps); };
    auto pass_on = [](int rounds) {
        CHECK(cudaMemsetAsync(arena, 0, 128 * sms));
        relay<<<sms, 1>>>((int *)arena, rounds);
    };
    report("latency.atomic", cycles_per_step(chase, 256));
    report("latency.fence", cycles_per_step(fence, 256));
    report("latency.flag", cycles_per_step(pass_on, 4) / sms);
}

static void measure_atomics() {
    CHECK(cudaMemset(arena, 0, ARENA_BYTES));
    measure_waits();
    report("atomic.same_integer", request_seconds<unsigned>({32, 1, 1, 1}) / 32);
    report("atomic.same_float", request_seconds<float>({32, 1, 1, 1}) / 32);
    report("atomic.request", request_seconds<unsigned>({32, 1, 1 << 18, 1}) / 32);
    report("atomic.sector", request_seconds<unsigned>({32, 32, 1 << 13, 32}) / 4);
    // The more bytes the updates are spread over, the more slices of L2 share the work.
    for (unsigned words = 32; words <= 1 << 17; words *= 2)
        report("curves.atomic_spread", 4.0 * words, request_seconds<unsigned>({1, 1, words, 1}));
    measure_window<unsigned>("curves.integer_window");
    measure_window<float>("curves.float_window");
}

#endif
