// The recorder: an observer that measures a sample of each launch's blocks, for scripts/profile.
// Nothing that it records depends on the kind of GPU. model/record.py says what the figures mean.
#ifndef SIM_PROFILE_RECORD_H
#define SIM_PROFILE_RECORD_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../observer.h"

enum { LINE_SHIFT = 7, LINE = 1 << LINE_SHIFT, SECTORS = 4, WARPS = SIM_BLOCK_THREADS / 32 };

// An array that grows. APPEND gives the address of a new last item.
#define LIST(Item)                                                                                 \
    struct {                                                                                       \
        Item *items;                                                                               \
        size_t count, room;                                                                        \
    }
#define APPEND(list)                                                                               \
    ((list).count == (list).room                                                                   \
         ? (list).items = sim_need(                                                                \
               realloc((list).items, ((list).room = 2 * (list).room + 64) * sizeof *(list).items)) \
         : NULL,                                                                                   \
     &(list).items[(list).count++])
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is the name of a new variable
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__((list).items) item = (list).items; item != (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

typedef enum { GLOBAL, SHARED, CONSTANT, LOCAL, SPACES } memory_space;
typedef enum { LOAD, STORE, ATOMIC, OPERATIONS } memory_operation;

// A reuse distance is the number of other lines that the block has touched since it last touched
// this one. Distances are counted in buckets, two for each doubling.
enum { FIRST_TOUCH = 47, DISTANCES };

// One memory instruction. Its figures are scaled to the whole launch.
typedef struct {
    uint32_t site;
    memory_space space;
    memory_operation operation;
    unsigned width;  // bytes for each lane
    const sim_region *array;
    double requests, lanes, bytes, sectors, lines, wavefronts, ideal_wavefronts, collisions;
    double sector_reuse[DISTANCES], line_reuse[DISTANCES], request_reuse[DISTANCES];
    uint64_t first_low, first_high;  // the addresses in each warp's first request lie between these
    uint64_t in_block;               // the latest to make a request,
    uint32_t warps_begun;            // and those of its warps that have, as bits
    int example_cost;                // the example is its costliest request
    uint32_t example_lanes;
    uint64_t example[32];
} access_tally;

// One basic block, likewise. Or the slow path of one operation, which has no code in PTX.
typedef struct {
    uint32_t site;
    bool is_slow_path;
    double runs, lanes, critical_runs, divergent_runs;
    uint64_t longest_runs;                 // the critical runs in the longest block of the sample
    uint32_t example_lanes, example_part;  // of one run: all, and those that went one way
} basic_block_tally;

// One request's use of one line of global or local memory.
typedef struct {
    uint64_t line : 48, sectors : 4;  // the sectors are a set, as bits
    uint64_t ends_request : 1;
    uint64_t starts_batch : 1;  // the warp may have had to wait since its last request
    uint32_t tally;
} touch;

typedef struct {
    LIST(touch) touches;     // since the last barrier, as are these:
    LIST(uint32_t) runs;     // of each basic block
    uint64_t work;           // basic blocks and requests
    bool in_batch;           // its last instruction was a load
    uint32_t came_from[32];  // each lane's last basic block, and the lanes that ran it too
    uint32_t came_with[32];
} recorded_warp;

typedef struct {
    uint64_t line;  // 0 if the entry is free
    uint32_t last_touch;
    uint32_t fetched_in_round;  // of the warps' turns; those that follow in it wait for the same
    uint8_t fetched_from;       // the longest distance in that round
    uint32_t tally;             // of its first touch
    uint8_t distance[SECTORS];  // the longest that the line has seen since the sector's last use
    uint8_t read, written;      // sets of sectors
} line_history;

typedef struct {
    uint64_t number;
    double weight;  // the blocks that it stands for; 0 if it is not in the sample
    uint64_t work, critical_work, lane_events;
    LIST(uint64_t) critical_runs_of;  // each basic block, by the slowest warp between barriers
    recorded_warp warps[WARPS];
    line_history *lines;  // a hash table
    size_t line_count, line_room;
    uint32_t round;
    LIST(uint32_t) latest;  // a Fenwick tree over the touches, with a 1 for each line's latest
} recorded_block;

// repeats.c: which launches are observed.
int sim_repeats_earlier_record(const sim_grid *grid);  // -1 if this one is to be
void sim_repeats_note(int record, double work);

// sample.c: which blocks are observed.
void sim_sample_starts(const sim_grid *grid);
uint64_t sim_sample_next(uint64_t from, uint64_t *end);  // its next run of blocks
typedef struct {
    double weight;
    uint64_t run_start;     // the first of the members that lead up to it in its row
    bool has_neighbour[3];  // with which to compare it: before it in x, in y and in z
} sample_place;
sample_place sim_sample_place_of(uint64_t block);  // complete once the launch has been written
void sim_sample_took(const recorded_block *block);
void sim_sample_write(FILE *to);

// runs.c: the counts of each basic block.
void sim_runs_start(void);
void sim_runs_basic_block(recorded_block *block, recorded_warp *warp, uint32_t site,
                          uint32_t lanes);
void sim_runs_slow_path(recorded_block *block, recorded_warp *warp, uint32_t site, uint32_t lanes);
void sim_runs_slowest_warp(recorded_block *block);
void sim_runs_block_ends(recorded_block *block);
void sim_runs_write(FILE *to);

// tally.c: the counts of each memory instruction.
typedef struct {
    uint32_t site, lanes;
    memory_space space;
    memory_operation operation;
    unsigned width;
    uint64_t addresses[32];
} warp_request;
access_tally *sim_tally_numbered(uint32_t number);
void sim_tally_starts(void);
void sim_tally_request(recorded_block *block, recorded_warp *warp, const warp_request *request);
void sim_tally_write(FILE *to);

// reuse.c: how soon a block comes back to a line.
void sim_reuse_interleave(recorded_block *block);
void sim_reuse_block_ends(recorded_block *block);

// footprint.c: how much of each array the blocks touch, and how much of that they share.
void sim_footprint_add(const recorded_block *block, const line_history *line);
void sim_footprint_write(FILE *to, const sim_grid *grid);

// contention.c: the lines that atomic operations fight over.
void sim_contention_add(const recorded_block *block, uint64_t line, const int passes[SECTORS]);
void sim_contention_write(FILE *to);

// stragglers.c: the longest threads outside the sample.
void sim_stragglers_start(void);
void sim_stragglers_compare_with(const recorded_block *block);  // of the sample
uint64_t sim_stragglers_threshold(void);                        // in runs of basic blocks
void sim_stragglers_add(const sim_block *block, const sim_loop_counts *counts);
void sim_stragglers_write(FILE *to);

// channel.c: the conversation with scripts/profile.
FILE *sim_channel_open(void);  // null if nobody listens
double sim_channel_send(void);
void sim_channel_text(FILE *to, const char *text);
void sim_channel_place(FILE *to, uint32_t site);  // opens an object with its lines and file
int sim_channel_module(const char *ptx);

#endif
