// Follows the threads of observed code, and announces what they do.
#include <stdlib.h>
#include <string.h>

#include "observed.h"

static uint32_t steps[32];  // by each lane, since the running warp last paused

void sim_observed_thread_starts(const sim_stack *stack) {
    sim_block *block = sim_this_block;
    if (!block->observed)
        block->observed = sim_need(calloc(SIM_BLOCK_THREADS, sizeof *block->observed));
    int id = (int)(sim_this_thread - block->threads);
    sim_this_observed = &block->observed[id];
    *sim_this_observed = (sim_observed_thread){.stack = (uintptr_t)stack->bottom,
                                               .stack_size = stack->size,
                                               .id = id,
                                               .steps = &steps[id % 32]};
    sim_note_progress();
    SIM_ANNOUNCE(thread_starts);
}

void sim_observed_thread_resumes(void) {
    sim_this_observed = &sim_this_block->observed[sim_this_thread - sim_this_block->threads];
    SIM_ANNOUNCE(thread_resumes);
}

void sim_observed_thread_pauses(void) {
    SIM_ANNOUNCE(thread_pauses);
    sim_this_observed = NULL;
}

void sim_observed_warp_pauses(void) {
    memset(steps, 0, sizeof steps);
    SIM_ANNOUNCE(warp_pauses);
}

void sim_observed_thread_waits(const void *instruction) {
    sim_observed_thread *thread = sim_this_observed;
    if (!thread) return;
    if (thread->next_wait) instruction = thread->next_wait;
    thread->next_wait = NULL;
    thread->waits_at = sim_site_at(thread->path, instruction);
}

// The other lanes first get as far, so that a warp whose lanes run in step is cut in one place.
static void end_time_slice(void) {
    sim_note_progress();
    sim_take_turns();
    if (*sim_this_observed->steps >= SIM_TIME_SLICE) sim_observed_warp_pauses();
}

void sim_announce_last_basic_block(const void *instruction) {
    SIM_ANNOUNCE(basic_block, instruction);
    ++*sim_this_observed->steps;
    end_time_slice();
}

// Returns false if the access has no region, which it then announces. Machine code keeps its tables
// and strings among the executable's constants.
static bool find_region(sim_access *access) {
    sim_site *site = &sim_sites[access->site];
    sim_region *region = sim_region_near(access->address);
    if (region && region->is_stand_in) region = NULL;
    if ((uintptr_t)access->address - (uintptr_t)sim_dynamic_shared_region.start <
        SIM_MULTIPROCESSOR_SHARED)
        region = &sim_dynamic_shared_region;
    if (!region && !site->place && !(access->kind & (SIM_WRITE | SIM_ATOMIC)))
        region = sim_read_only_segment(access->address);
    access->region = region;
    if (!region || region->freed || !sim_region_holds(region, access->address, access->bytes)) {
        SIM_ANNOUNCE(stray_access, access);
        return false;
    }
    if (region->device < 0) {
        SIM_ANNOUNCE(program_read, access);
        return false;
    }
    site->region = region;
    return true;
}

// An instruction mostly touches the region that it touched before.
static bool locate(sim_access *access, const void *instruction) {
    access->site = sim_site_at(sim_this_observed->path, instruction);
    access->region = sim_sites[access->site].region;
    return sim_region_holds(access->region, access->address, access->bytes) || find_region(access);
}

void sim_announce_access(sim_access *access, const void *instruction) {
    if (*sim_this_observed->steps >= SIM_TIME_SLICE) end_time_slice();
    if (!locate(access, instruction)) return;
    ++*sim_this_observed->steps;
    sim_on_access(access);
    if (access->kind & SIM_WRITE &&
        (access->kind & SIM_VOLATILE || access->region->space != SIM_SHARED))
        sim_note_progress();
}

void sim_observe_misaligned(const void *address, const char *type, const void *instruction) {
    const sim_observed_thread *thread = sim_this_observed;
    if (!thread || !sim_strict) return;
    sim_access access = {
        .address = address, .bytes = 1, .site = sim_site_at(thread->path, instruction)};
    if (sim_is_on_stack(thread, address) || !find_region(&access)) access.region = NULL;
    SIM_ANNOUNCE(misaligned, &access, type);
}

bool sim_reach_for_atomic(sim_access *access, const void *instruction) {
    const sim_observed_thread *thread = sim_this_observed;
    if (!thread || sim_is_on_stack(thread, access->address)) return false;
    if ((uintptr_t)access->address % access->bytes)
        sim_observe_misaligned(access->address, "an atomic", instruction);
    return locate(access, instruction);
}

static void announce_atomic(sim_access *access, const void *instruction) {
    if (!sim_reach_for_atomic(access, instruction)) return;
    if (access->kind & SIM_WRITE)
        sim_note_progress();
    else
        sim_note_poll(access->address);
    SIM_ANNOUNCE(atomic, access);
}

void sim_observe_access(const void *address, size_t bytes, unsigned kind, const void *instruction) {
    sim_observed_thread *thread = sim_this_observed;
    sim_access access = {.address = address, .bytes = bytes, .kind = kind};
    if (kind & SIM_ATOMIC) {
        announce_atomic(&access, instruction);
    } else if (thread && bytes && !sim_is_on_stack(thread, address)) {
        if (kind == SIM_READ && sim_announce_usual_read(thread, address, bytes, instruction))
            return;
        if (kind & SIM_VOLATILE) sim_note_poll(address);
        sim_announce_access(&access, instruction);
    } else if (thread && bytes) {
        SIM_ANNOUNCE(local_access, address, bytes, kind, instruction);
    }
}

void sim_observe_async_access(const void *address, size_t bytes, unsigned kind, const void *signal,
                              const void *instruction) {
    sim_access access = {
        .address = address, .bytes = bytes, .kind = kind | SIM_ASYNC, .signal = signal};
    sim_observed_thread *thread = sim_this_observed;
    if (thread && bytes && !sim_is_on_stack(thread, address))
        sim_announce_access(&access, instruction);
}

void sim_observe_signal(sim_signal_step step, const void *signal, uintptr_t argument) {
    if (!sim_this_observed) return;
    if (step != SIM_SIGNAL_AWAITED) sim_note_progress();
    SIM_ANNOUNCE(signal, step, signal, argument);
}

void sim_observe_basic_block(const void *instruction) {
    if (sim_this_observed) sim_announce_basic_block(sim_this_observed, instruction);
}

void sim_observe_operands(bool are_rare, const void *instruction) {
    if (sim_this_observed) SIM_ANNOUNCE(operands, are_rare, instruction);
}

uint64_t sim_usual_runs = UINT64_MAX;

void sim_observe_long_loops(const sim_loop_counts *counts) {
    SIM_ANNOUNCE(long_loops, sim_this_block, counts);
}

void sim_observe_next_wait(const void *instruction) {
    if (sim_this_observed) sim_this_observed->next_wait = instruction;
}

// Past a certain depth, calls are only counted: a recursion must not fill the table of sites.
void sim_observe_call(const void *instruction) {
    sim_observed_thread *thread = sim_this_observed;
    if (thread && thread->depth++ < SIM_DEEPEST_PATH)
        thread->path = sim_site_at(thread->path, instruction);
}

void sim_observe_return(void) {
    sim_observed_thread *thread = sim_this_observed;
    if (thread && --thread->depth < SIM_DEEPEST_PATH) thread->path = sim_sites[thread->path].caller;
}

void sim_observe_stack(size_t bytes) {
    const sim_observed_thread *thread = sim_this_observed;
    if (thread && bytes > sim_this_block->grid->stack_bytes)
        SIM_ANNOUNCE(stack_overflows, thread->path, bytes);
}

void sim_observe_dead_local(unsigned kind, const void *instruction) {
    const sim_observed_thread *thread = sim_this_observed;
    if (thread) SIM_ANNOUNCE(dead_local, sim_site_at(thread->path, instruction), kind);
}

void sim_observe_misuse(const char *what, const char *hint, const void *instruction) {
    const sim_observed_thread *thread = sim_this_observed;
    if (thread) SIM_ANNOUNCE(misuse, sim_site_at(thread->path, instruction), what, hint);
}

void sim_kernel_end(void) { sim_this_observed->reached_end = true; }
