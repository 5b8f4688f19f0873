// Counts requests, sectors, bank conflicts and active lanes as a GPU's warp would cause them.
#include <stdlib.h>

#include "counts.h"
#include "record/recorder.h"
#include "replay.h"
#include "requests.h"

enum { SIZE_SHIFT = 52, LARGEST_COUNTED = 4092 };

// Above its address, a traced access has these bits, and then its size.
#define IS_STORE (1ull << 48)
#define IS_UNALIGNED (1ull << 49)
#define IS_SHARED (1ull << 50)
#define IS_CONSTANT (1ull << 51)
#define IS_SHARED_ATOMIC (IS_SHARED | IS_CONSTANT)

// A trace has room for a time slice's events, and the atomics that came in between.
enum { SLICE_EVENTS = SIM_TIME_SLICE + 256 };

simCounts sim_counts, *sim_counts_by_site;
sim_alarm sim_step_alarm;
static lane_trace traces[32], *running;
static size_t trace_room[32];
static const sim_grid *launch;
static uint64_t steps, steps_before_launch;

static simCounts *counts_at(uint32_t site) {
    static simCounts unread;
    return sim_counts_by_site ? &sim_counts_by_site[site] : &unread;
}

static void count_shared(const uint64_t *addresses, uint32_t lanes, size_t width, bool writes,
                         simCounts *line) {
    wavefronts passes = count_wavefronts(addresses, lanes, width, writes);
    sim_counts.shared_requests++;
    sim_counts.shared_wavefronts += passes.actual;
    sim_counts.shared_conflicts += passes.actual - passes.ideal;
    line->shared_requests++;
    line->shared_wavefronts += passes.actual;
}

static void count_global(const uint64_t *addresses, int count, bool writes, simCounts *line) {
    int sectors = distinct(addresses, count, __builtin_ctz(SECTOR));
    sim_counts.global_requests++;
    sim_counts.global_sectors += sectors;
    sim_counts.global_lanes += count;
    sim_counts.global_load_requests += !writes;
    sim_counts.global_load_sectors += writes ? 0 : sectors;
    line->global_requests++;
    line->global_sectors += sectors;
}

// The accesses differ only in their addresses, so the bits above those do no harm.
static void count_access(const uint64_t *accesses, uint32_t lanes, simCounts *line) {
    uint64_t model = accesses[sim_first(lanes)], addresses[32];
    size_t bytes = model >> SIZE_SHIFT, width = instruction_width(bytes, model & IS_UNALIGNED);
    line->warp_steps++;
    line->lane_steps += __builtin_popcount(lanes);
    for (size_t done = 0; done < bytes; done += width) {
        if (model & IS_SHARED) {  // a later part shifts all lanes alike, which changes no conflict
            count_shared(accesses, lanes, width, model & IS_STORE, line);
            continue;
        }
        int count = 0;
        SIM_FOR_LANES(lane, lanes) addresses[count++] = (accesses[lane] & ADDRESS) + done;
        if (model & IS_CONSTANT) {
            sim_counts.constant_requests++;
            sim_counts.constant_addresses += distinct(addresses, count, 0);
        } else {
            count_global(addresses, count, model & IS_STORE, line);
        }
    }
}

static void count_step(uint64_t key, uint32_t lanes) {
    int active = __builtin_popcount(lanes);
    sim_counts.warp_steps++;
    sim_counts.lane_steps += active;
    if (!sim_counts_by_site) return;
    simCounts *line = counts_at(sim_site_at(site_in_key(key), instruction_in_key(key)));
    line->warp_steps++;
    line->lane_steps += active;
}

static void count_shared_atomic(const uint64_t *accesses, uint32_t lanes) {
    size_t bytes = accesses[sim_first(lanes)] >> SIZE_SHIFT;
    sim_counts.shared_atomic_requests++;
    sim_counts.shared_atomic_wavefronts += count_wavefronts(accesses, lanes, bytes, true).actual;
}

static void count(uint64_t key, const uint64_t *accesses, uint32_t lanes) {
    uint64_t model = accesses[sim_first(lanes)];
    if ((model & IS_SHARED_ATOMIC) == IS_SHARED_ATOMIC)
        count_shared_atomic(accesses, lanes);
    else if (model)
        count_access(accesses, lanes, counts_at(site_in_key(key)));
    else
        count_step(key, lanes);
}

// Once a launch has taken a tenth of the limit, its other blocks are expected to be as long as
// those that have started. So a launch that is far too large need not run until the limit.
static bool will_reach(uint64_t limit) {
    uint64_t in_launch = steps - steps_before_launch;
    if (steps >= limit) return true;
    if (in_launch < limit / 10) return false;
    double share_started = (double)launch->next_block / (double)launch->block_count;
    return (double)in_launch >= share_started * (double)(limit - steps_before_launch);
}

static void replay(void) {
    for (int lane = 0; lane < 32; lane++)
        steps += (uint64_t)(traces[lane].next - traces[lane].first);
    replay_warp(traces, count);
    void (*action)(void) = sim_step_alarm.action;
    if (!action || sim_counts_by_site || !will_reach(sim_step_alarm.steps)) return;
    sim_step_alarm.action = NULL;
    action();
}

static void trace_basic_block(const void *instruction) {
    *running->next++ = (trace_event){key_of(instruction, sim_this_observed->path), 0};
}

static void trace_access(const sim_access *access) {
    uint64_t size = access->bytes < LARGEST_COUNTED ? access->bytes : LARGEST_COUNTED;
    uint64_t bits = (access->kind & SIM_WRITE ? IS_STORE : 0) |
                    (access->kind & SIM_UNALIGNED ? IS_UNALIGNED : 0) |
                    (access->region->space == SIM_SHARED ? IS_SHARED : 0) |
                    (access->region->space == SIM_CONSTANT ? IS_CONSTANT : 0);
    *running->next++ = (trace_event){key_of(sim_sites[access->site].instruction, access->site),
                                     size << SIZE_SHIFT | bits | (uintptr_t)access->address};
}

static void choose_trace(void) { running = &traces[sim_this_observed->id % 32]; }

// The traces are staggered, to spread over the sets of the cache.
static void resize_trace(int lane, size_t room) {
    lane_trace *trace = &traces[lane];
    size_t stagger = 8 * (size_t)lane, used = trace->first ? trace->next - trace->first : 0;
    trace_event *memory = trace->first ? trace->first - stagger : NULL;
    memory = sim_need(realloc(memory, (stagger + room) * sizeof *memory));
    *trace = (lane_trace){memory + stagger, memory + stagger + used};
    trace_room[lane] = room;
}

static void start_grid(sim_grid *grid) {
    launch = grid;
    steps_before_launch = steps;
    for (int lane = 0; lane < 32 && !traces[lane].first; lane++) resize_trace(lane, SLICE_EVENTS);
}

static void count_launch(const sim_grid *grid) {
    uint64_t threads = grid->block_count * grid->thread_count;
    sim_counts.launches++;
    sim_counts.threads += threads;
    if (threads > sim_counts.largest_launch) sim_counts.largest_launch = threads;
}

static void count_atomic(const sim_access *access) {
    if (access->region->space != SIM_SHARED) {
        sim_counts.global_atomics++;
        return;
    }
    sim_counts.shared_atomics++;
    int lane = (int)(running - traces);
    size_t needed = (size_t)(running->next - running->first) + 1 + SLICE_EVENTS;
    if (needed > trace_room[lane]) resize_trace(lane, 2 * needed);
    uint64_t bits = (uint64_t)access->bytes << SIZE_SHIFT | IS_SHARED_ATOMIC;
    *running->next++ = (trace_event){key_of(sim_sites[access->site].instruction, access->site),
                                     bits | (uintptr_t)access->address};
}

static void count_barrier(sim_block *block) {
    (void)block;
    sim_counts.barriers++;
}

static void count_host_step(void) { sim_counts.host_steps++; }

static bool is_on_device(const void *address) {
    const sim_region *region = address ? sim_region_at(address) : NULL;
    return region && region->space != SIM_PINNED && region->space != SIM_MANAGED;
}

static void count_copy(void *to, const void *from, size_t bytes) {
    if (is_on_device(from) && !is_on_device(to)) sim_counts.bytes_to_host += bytes;
}

void sim_start_counters(void) {
    static sim_observer counters = {.launch = count_launch,
                                    .copy = count_copy,
                                    .host_basic_block = count_host_step,
                                    .grid_starts = start_grid,
                                    .thread_starts = choose_trace,
                                    .thread_resumes = choose_trace,
                                    .basic_block = trace_basic_block,
                                    .access = trace_access,
                                    .warp_pauses = replay,
                                    .atomic = count_atomic,
                                    .barrier_opens = count_barrier};
    if (sim_observing && sim_line_table_wanted() && !sim_counts_by_site) {
        sim_counts_by_site = sim_need(calloc(SIM_MOST_SITES, sizeof *sim_counts_by_site));
        counters.program_ends = sim_print_line_table;
    }
    static sim_observer launches_only = {.launch = count_launch};
    sim_attach(sim_recording() ? &launches_only : &counters);  // a sample would give wrong totals
}
