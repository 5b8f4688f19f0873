// The recorder's events. It keeps a trace of each lane, and hands the warp's instructions on.
#include <inttypes.h>

#include "../replay.h"
#include "../requests.h"
#include "record.h"
#include "recorder.h"

// Above its address, a traced access has its space, its operation and its width.
enum { SPACE_SHIFT = 48, OPERATION_SHIFT = 50, WIDTH_SHIFT = 52, WIDEST = 2048 };
// No access is 0 bytes wide, so these can stand for the operands of a division or a square root.
enum { USUAL_OPERANDS = 1, RARE_OPERANDS };
enum { MOST_TOUCHES = 1 << 21, MOST_HISTORY = 1 << 24 };  // that a warp keeps, and a block

// No allocation has these addresses, which stand for the block's local memory.
#define LOCAL_MEMORY (1ull << 47)
#define LOCAL_BYTES (1ull << 19)  // for each thread

static lane_trace traces[32], *trace;
static const trace_event *trace_ends[32];
static recorded_block *blocks[SIM_MOST_COOPERATING];  // by slot
static recorded_block *block;                         // the running one, if it is in the sample
static int warp_number;

// With only a sample to be run, launches are still run whole until they have had so many events in
// all, and if none has over half of that. Such launches often make the input of the others.
enum { QUICK_EVENTS = 600000000 };
static bool sample_only, runs_whole;
static double events_left = QUICK_EVENTS;

static LIST(double) launch_events;  // of each record, going by its first block
static int earlier_record;
static double launch_work, predicted;
static bool was_launch;

// The rows of the copy or fill that is running.
static struct {
    const char *to, *from;
    size_t bytes;
} copying;

static void append(uint64_t key, uint64_t access) {
    if (trace->next == trace_ends[trace - traces]) {
        size_t length = trace->next - trace->first, room = 2 * length + 1000;
        trace->first = sim_need(realloc(trace->first, (room + 1) * sizeof *trace->first));
        trace->next = trace->first + length;
        trace_ends[trace - traces] = trace->first + room;
    }
    *trace->next++ = (trace_event){key, access};
}

static void trace_basic_block(const void *instruction) {
    if (block) append(key_of(instruction, sim_this_observed->path), 0);
}

static void trace_operands(bool are_rare, const void *instruction) {
    if (block)
        append(key_of(instruction, sim_this_observed->path),
               are_rare ? RARE_OPERANDS : USUAL_OPERANDS);
}

static void trace_parts(const sim_access *access, uint64_t address, memory_space space,
                        memory_operation operation) {
    const sim_site *site = &sim_sites[access->site];
    bool is_bulk = site->place && access->bytes > 16;
    size_t widest =
        is_bulk ? WIDEST : instruction_width(access->bytes, access->kind & SIM_UNALIGNED);
    for (size_t done = 0; done < access->bytes; done += widest) {
        uint64_t width = access->bytes - done < widest ? access->bytes - done : widest;
        append(key_of(site->instruction, access->site),
               width << WIDTH_SHIFT | (uint64_t)operation << OPERATION_SHIFT |
                   (uint64_t)space << SPACE_SHIFT | (address + done));
    }
}

static memory_space space_of(const sim_region *region) {
    return region->space == SIM_SHARED ? SHARED : region->space == SIM_CONSTANT ? CONSTANT : GLOBAL;
}

static void trace_access(const sim_access *access) {
    if (!block) return;
    trace_parts(access, (uintptr_t)access->address, space_of(access->region),
                access->kind & SIM_WRITE ? STORE : LOAD);
}

static void trace_atomic(const sim_access *access) {
    if (!block) return;
    memory_operation operation = access->kind & SIM_STORES ? STORE : ATOMIC;
    trace_parts(access, (uintptr_t)access->address, space_of(access->region), operation);
}

// A GPU interleaves the local memory of a warp's lanes, word by word. Only PTX says which of a
// thread's variables are in local memory rather than in registers.
static void trace_local_access(const void *address, size_t bytes, unsigned kind,
                               const void *instruction) {
    if (!block) return;
    const sim_observed_thread *thread = sim_this_observed;
    sim_access access = {.bytes = bytes, .site = sim_site_at(thread->path, instruction)};
    if (!sim_sites[access.site].place) return;
    uint64_t offset = ((uintptr_t)address - thread->stack - thread->stack_size) % LOCAL_BYTES;
    uint64_t piece = bytes < 4 ? 4 : bytes,
             warp_start = LOCAL_MEMORY + warp_number * 32 * LOCAL_BYTES;
    uint64_t place = (offset / piece * 32 + thread->id % 32) * piece + offset % piece;
    trace_parts(&access, warp_start + place, LOCAL, kind & SIM_WRITE ? STORE : LOAD);
}

static uint32_t site_of_code(uint64_t key) {
    return sim_site_at(site_in_key(key), instruction_in_key(key));
}

static void take_instruction(uint64_t key, const uint64_t *accesses, uint32_t lanes) {
    recorded_warp *warp = &block->warps[warp_number];
    uint64_t first = accesses[sim_first(lanes)];
    block->lane_events += __builtin_popcount(lanes);
    if (!first) {
        sim_runs_basic_block(block, warp, site_of_code(key), lanes);
        return;
    }
    if (first <= RARE_OPERANDS) {
        uint32_t slow = 0;
        SIM_FOR_LANES(lane, lanes) slow |= (uint32_t)(accesses[lane] == RARE_OPERANDS) << lane;
        if (slow) sim_runs_slow_path(block, warp, site_of_code(key), slow);
        return;
    }
    warp_request request = {.site = site_in_key(key),
                            .lanes = lanes,
                            .space = first >> SPACE_SHIFT & 3,
                            .operation = first >> OPERATION_SHIFT & 3,
                            .width = first >> WIDTH_SHIFT};
    SIM_FOR_LANES(lane, lanes) request.addresses[lane] = accesses[lane] & ADDRESS;
    sim_tally_request(block, warp, &request);
}

static void warp_pauses(void) {
    if (!block) return;
    replay_warp(traces, take_instruction);
    if (block->warps[warp_number].touches.count > MOST_TOUCHES) sim_reuse_interleave(block);
    if (block->latest.count > MOST_HISTORY) sim_reuse_block_ends(block);
}

static void thread_resumes(void) {
    trace = &traces[sim_this_observed->id % 32];
    warp_number = sim_this_observed->id / 32;
}

static void barrier_opens(sim_block *running) {
    recorded_block *waiting = blocks[running->slot];
    if (waiting->weight == 0) return;
    sim_reuse_interleave(waiting);
    sim_runs_slowest_warp(waiting);
}

static void block_runs(sim_block *running, bool starts) {
    recorded_block **slot = &blocks[running->slot];
    if (!*slot) *slot = sim_need(calloc(1, sizeof **slot));
    if (starts) {
        (*slot)->number = running->number;
        (*slot)->weight = earlier_record < 0 ? sim_sample_place_of(running->number).weight : 0;
        (*slot)->work = (*slot)->critical_work = (*slot)->lane_events = 0;
        for (int w = 0; w < sim_warp_count(running); w++)
            memset((*slot)->warps[w].came_with, 0, sizeof(*slot)->warps[w].came_with);
    }
    block = (*slot)->weight > 0 ? *slot : NULL;
}

static void decide_on_the_rest(double events) {
    runs_whole = !sample_only || (events <= events_left && events <= QUICK_EVENTS / 2.0);
    if (runs_whole) events_left -= events;
}

static void block_ends(sim_block *running) {
    if (!block) return;
    barrier_opens(running);
    sim_reuse_block_ends(block);
    sim_stragglers_compare_with(block);  // before the next call clears its critical runs
    sim_runs_block_ends(block);
    sim_sample_took(block);
    if (block->number == 0) {
        double events = (double)block->lane_events * (double)running->grid->block_count;
        launch_events.items[launch_events.count - 1] = events;
        decide_on_the_rest(events);
    }
    launch_work += block->weight * (double)block->work;
    block = NULL;
}

static void next_stretch(const sim_grid *grid, sim_stretch *stretch) {
    uint64_t from = grid->next_block, end = grid->block_count;
    uint64_t first = earlier_record < 0 ? sim_sample_next(from, &end) : end;
    if (first == from)
        *stretch = (sim_stretch){.manner = SIM_OBSERVED, .end = end};
    else
        *stretch =
            (sim_stretch){runs_whole ? SIM_PLAIN : SIM_SKIPPED, first, sim_stragglers_threshold()};
}

static void grid_starts(sim_grid *grid) {
    earlier_record = sim_repeats_earlier_record(grid);
    launch_work = 0;
    sim_stragglers_start();
    if (earlier_record >= 0) {
        decide_on_the_rest(launch_events.items[earlier_record]);
        return;
    }
    *APPEND(launch_events) = 0;
    sim_sample_starts(grid);
    sim_runs_start();
    sim_tally_starts();
}

static void write_launch(FILE *to, const sim_grid *grid) {
    const sim_kernel *kernel = grid->kernel;
    int module = sim_channel_module(kernel->ptx);
    fprintf(to, "{\"kind\":\"launch\",\"module\":%d,\"name\":", module);
    sim_channel_text(to, kernel->name);
    fputs(",\"symbol\":", to);
    sim_channel_text(to, kernel->symbol ? kernel->symbol : kernel->name);
    fprintf(to, ",\"grid\":[%u,%u,%u],\"block\":[%u,%u,%u],\"dynamic_shared\":%zu", grid->blocks.x,
            grid->blocks.y, grid->blocks.z, grid->threads.x, grid->threads.y, grid->threads.z,
            grid->shared_bytes);
    sim_sample_write(to);
    sim_runs_write(to);
    sim_tally_write(to);
    sim_footprint_write(to, grid);
    sim_contention_write(to);
    sim_stragglers_write(to);
    fputs("}", to);
}

static void grid_ends(sim_grid *grid) {
    FILE *to = sim_channel_open();
    if (earlier_record >= 0) {
        fprintf(to, "{\"kind\":\"again\",\"record\":%d}", earlier_record);
    } else {
        write_launch(to, grid);
        sim_repeats_note((int)launch_events.count - 1, launch_work);
    }
    predicted += sim_channel_send();
    was_launch = true;
}

static void copy_row(void *to, const void *from, size_t bytes) {
    if (!copying.bytes) {
        copying.to = to;
        copying.from = from;
    }
    copying.bytes += bytes;
}

static void write_side(FILE *to, const char *name, const char *address) {
    const sim_region *region = sim_region_at(address);
    const char *memory = !region ? "pageable" : region->space == SIM_PINNED ? "pinned" : "device";
    fprintf(to, ",\"%s\":{\"memory\":\"%s\",\"array\":%" PRIuPTR ",\"start\":%" PRIuPTR "}", name,
            address ? memory : "none", region ? (uintptr_t)region->start : 0, (uintptr_t)address);
}

double sim_recorded_seconds(const sim_work *work) {
    FILE *to = sim_channel_open();
    if (copying.bytes) {
        fprintf(to, "{\"kind\":\"copy\",\"bytes\":%zu", copying.bytes);
        write_side(to, "to", copying.to);
        write_side(to, "from", copying.from);
    } else if (!was_launch) {
        fputs("{\"kind\":\"other\",\"name\":", to);
        sim_channel_text(to, work->name);
    }
    if (copying.bytes || !was_launch) {
        fputs("}", to);
        predicted += sim_channel_send();
    }
    double seconds = predicted;
    predicted = 0;
    copying.bytes = 0;
    was_launch = false;
    return seconds;
}

bool sim_recording(void) { return sim_channel_open() != NULL; }

void sim_start_recorder(void) {
    static sim_observer recorder = {.copy = copy_row,
                                    .grid_starts = grid_starts,
                                    .next_stretch = next_stretch,
                                    .grid_ends = grid_ends,
                                    .block_runs = block_runs,
                                    .block_ends = block_ends,
                                    .warp_pauses = warp_pauses,
                                    .thread_starts = thread_resumes,
                                    .thread_resumes = thread_resumes,
                                    .basic_block = trace_basic_block,
                                    .access = trace_access,
                                    .local_access = trace_local_access,
                                    .atomic = trace_atomic,
                                    .operands = trace_operands,
                                    .long_loops = sim_stragglers_add,
                                    .barrier_opens = barrier_opens};
    sample_only = sim_setting("SIM_SAMPLE_ONLY", 0, 1, 0);
    for (trace = traces; trace != traces + 32; trace++) {  // gives each trace its first room
        append(0, 0);
        trace->next--;
    }
    sim_attach(&recorder);
}
