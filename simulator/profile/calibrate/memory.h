// L2 and DRAM: their latency, and their rates for whole lines and for lone sectors.
#ifndef CALIBRATE_MEMORY_H
#define CALIBRATE_MEMORY_H

#include "measure.h"

enum Access { READ, WRITE, COPY, UPDATE };

// A thread for each 16 bytes. Loads go past L1.
template <Access ACCESS> __global__ void stream(uint4 *items, unsigned count) {
    unsigned i = thread_number();
    if (ACCESS == READ) {
        uint4 first = __ldcg(&items[i]), second = __ldcg(&items[i + count / 2]);
        keep(first.x + first.y + first.z + first.w + second.x + second.y + second.z + second.w);
    }
    if (ACCESS == WRITE) items[i] = items[i + count / 2] = make_uint4(i, scramble(i), i, i);
    if (ACCESS == COPY) items[i + count / 2] = __ldcg(&items[i]);
}

// Groups of `together` lanes touch neighbouring words, at a random place among `words`.
template <Access ACCESS>
__global__ void scatter(unsigned *memory, unsigned words, unsigned together, int steps) {
    unsigned sum = 0, at = scramble(thread_number() / together), lane = threadIdx.x % together;
#pragma unroll 8
    for (int step = 0; step < steps; step++) {
        at = at * 1664525 + 1013904223;
        unsigned *word = &memory[(at >> 4 & (words - together)) + lane];
        if (ACCESS == READ) sum += __ldcg(word);
        if (ACCESS == WRITE) *word = at;
        if (ACCESS == UPDATE) *word += at;
    }
    keep(sum);
}

// All blocks read the same lines at about the same time, as the blocks of a matrix product do.
__global__ void read_in_step(const uint4 *items, unsigned count, int steps) {
    unsigned sum = 0;
#pragma unroll 8
    for (int step = 0; step < steps; step++) {
        uint4 item = __ldcg(&items[(step * blockDim.x + threadIdx.x) & (count - 1)]);
        sum += item.x + item.y + item.z + item.w;
    }
    keep(sum);
}

template <Access ACCESS> __global__ void stride(unsigned *memory, unsigned words_apart) {
    unsigned *word = &memory[(size_t)thread_number() * words_apart];
    if (ACCESS == READ) keep(*word);
    if (ACCESS == WRITE) *word = threadIdx.x;
}

// Each thread writes along a row of its own, a word at a time.
__global__ void write_rows(unsigned *memory, unsigned row_words, int steps) {
#pragma unroll 8
    for (int step = 0; step < steps; step++) memory[thread_number() * row_words + step] = step;
}

// Each warp has one load of a whole line in flight. The memory holds zeros.
template <bool IN_L1>
__global__ void chase(const unsigned *memory, unsigned lines, int steps, unsigned seed) {
    unsigned at = scramble(thread_number() / 32 + seed), lane = threadIdx.x % 32, loaded = 0;
#pragma unroll 8
    for (int step = 0; step < steps; step++) {
        at = at * 1664525 + 1013904223;
        const unsigned *word = memory + (at >> 7 & (lines - 1)) * 32 + lane + loaded;
        loaded = IN_L1 ? __ldca(word) : __ldcg(word);
    }
    keep(loaded);
}

// The warps of a block load neighbouring lines, and all wait for the slowest.
__global__ void chase_together(const unsigned *memory, unsigned lines, int steps, unsigned seed) {
    unsigned at = scramble(blockIdx.x + seed), loaded = 0;
#pragma unroll 4
    for (int step = 0; step < steps; step++) {
        at = at * 1664525 + 1013904223;
        loaded = __ldcg(memory + (at >> 7 & (lines / 2 - 1)) * 32 + threadIdx.x + loaded);
        loaded = __syncthreads_or((int)loaded);
    }
    keep(loaded);
}

template <Access ACCESS> double stream_seconds(size_t bytes) {
    unsigned count = bytes / sizeof(uint4);
    return seconds_per_call([=] { stream<ACCESS><<<count / 512, 256>>>((uint4 *)arena, count); },
                            5);
}

// Seconds for each group's access.
template <Access ACCESS>
double scatter_seconds(size_t bytes, unsigned together, int blocks, int threads = 256) {
    auto run = [=](int steps) {
        scatter<ACCESS><<<blocks, threads>>>((unsigned *)arena, bytes / 4, together, steps);
    };
    return seconds_per_step(run, blocks > 1 ? 64 : 1024) / ((double)blocks * threads / together);
}

template <Access ACCESS> double stride_seconds(unsigned bytes_apart) {
    unsigned threads = ARENA_BYTES / bytes_apart;
    return seconds([=] {
               stride<ACCESS><<<threads / 256, 256>>>((unsigned *)arena, bytes_apart / 4);
           }) /
           threads;
}

template <bool IN_L1> double chase_cycles(size_t bytes, int blocks, bool fresh) {
    static unsigned seed;
    auto run = [=](int steps) {
        seed += fresh ? 1000003 : 0;
        chase<IN_L1><<<blocks, 32>>>((unsigned *)arena, bytes / 128, steps, seed);
    };
    return cycles_per_step(run, 256);
}

// The largest array that stays in L2 from one launch to the next: where half of it still hits.
static double kept_bytes(double launch, double dram_rate) {
    size_t step = device.l2CacheSize / 32 / 8192 * 8192, bytes = 8 * step;
    auto rate = [=](size_t size) { return (double)size / (stream_seconds<READ>(size) - launch); };
    while (bytes < 40 * step && rate(bytes + step) > 1.2 * dram_rate) bytes += step;
    return (double)bytes;
}

static void measure_latencies(size_t in_l2) {
    const double address_arithmetic = 12;  // three dependent instructions in each step
    CHECK(cudaMemset(arena, 0, ARENA_BYTES));
    report("latency.l1", chase_cycles<true>(4096, 1, false) - address_arithmetic);
    report("latency.l2", chase_cycles<false>(in_l2, sms, false) - address_arithmetic);
    report("latency.dram", chase_cycles<false>(ARENA_BYTES, sms, true) - address_arithmetic);
}

// DRAM's latency varies, so the slowest of several lines takes longer than one does. This is by how
// much: the same steps within L2 show what the barrier itself takes.
static void measure_slowest(size_t in_l2) {
    auto cycles = [](size_t bytes, int warps) {
        static unsigned seed;
        auto run = [=](int steps) {
            seed += bytes == ARENA_BYTES ? 1000003 : 0;
            chase_together<<<sms, 32 * warps>>>((unsigned *)arena, bytes / 128, steps, seed);
        };
        return cycles_per_step(run, 256);
    };
    double single = cycles(ARENA_BYTES, 1) - cycles(in_l2, 1);
    for (int warps = 1; warps <= 32; warps *= 2) {
        double longer = cycles(ARENA_BYTES, warps) - cycles(in_l2, warps) - single;
        report("curves.slowest_line", warps, warps > 1 ? std::max(longer, 0.0) : 0);
    }
}

// A request to L2 is for one line. It takes the longer of a fixed time, and a time for each sector.
static void measure_l2(size_t in_l2) {
    report("cycles.l2_read", clock_hz * scatter_seconds<READ>(in_l2, 1, 1, 1024));
    report("cycles.l2_read_sector", clock_hz * scatter_seconds<READ>(in_l2, 32, 1, 1024) / 4);
    report("cycles.l2_write", clock_hz * scatter_seconds<WRITE>(in_l2, 1, 1, 1024));
    report("cycles.l2_write_sector", clock_hz * scatter_seconds<WRITE>(in_l2, 32, 1, 1024) / 4);
    report("l2.read", scatter_seconds<READ>(in_l2, 1, full_grid));
    report("l2.read_sector", scatter_seconds<READ>(in_l2, 32, full_grid) / 4);
    auto in_step = [=](int steps) {
        read_in_step<<<sms, 1024>>>((uint4 *)arena, in_l2 / sizeof(uint4), steps);
    };
    report("l2.shared_sector", seconds_per_step(in_step, 256) / (sms * 1024 / 2.0));
    report("l2.write", scatter_seconds<WRITE>(in_l2, 1, full_grid));
    auto in_rows = [](int steps) { write_rows<<<sms, 128>>>((unsigned *)arena, 210, steps); };
    report("l2.rewrite", seconds_per_step(in_rows, 100) / (sms * 128));
    report("l2.write_sector", scatter_seconds<WRITE>(in_l2, 32, full_grid) / 4);
}

static void measure_memory(double launch) {
    size_t in_l2 = 1;
    while (8 * in_l2 <= (size_t)device.l2CacheSize) in_l2 *= 2;
    measure_latencies(in_l2);
    measure_slowest(in_l2);
    measure_l2(in_l2);

    report("dram.write_rate", ARENA_BYTES / stream_seconds<WRITE>(ARENA_BYTES));
    double read_rate = ARENA_BYTES / stream_seconds<READ>(ARENA_BYTES);
    double scattered = scatter_seconds<READ>(ARENA_BYTES, 1, full_grid);
    report("dram.read_rate", read_rate);
    report("dram.copy_rate", ARENA_BYTES / stream_seconds<COPY>(ARENA_BYTES));
    report("dram.line", stride_seconds<READ>(128));
    report("dram.scattered_read", scattered);
    report("dram.scattered_write", scatter_seconds<WRITE>(ARENA_BYTES, 8, full_grid));
    report("dram.scattered_update", scatter_seconds<UPDATE>(ARENA_BYTES, 1, full_grid));

    // L2 may be in two halves, which each keep a copy of what SMs on both sides read.
    size_t table = std::min(16 * in_l2, ARENA_BYTES / 2);
    double hits = 1 - scatter_seconds<READ>(table, 1, full_grid) / scattered;
    report("l2.table_bytes", std::max(hits * (double)table, (double)in_l2));
    report("l2.kept_bytes", kept_bytes(launch, read_rate));
}

#endif
