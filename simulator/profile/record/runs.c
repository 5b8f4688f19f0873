// Adds up how often warps run each basic block, and how often the slowest warp of a block does.
#include <inttypes.h>

#include "record.h"

static LIST(basic_block_tally) basic_blocks;
static uint64_t most_critical_work;  // of any block so far

// For each site, 1 + the numbers of its tallies.
typedef struct {
    uint32_t basic_block, slow_path;
} site_tallies;
static site_tallies *tallies_at;

void sim_runs_start(void) {
    if (!tallies_at) tallies_at = sim_need(calloc(SIM_MOST_SITES, sizeof *tallies_at));
    FOR_EACH(b, basic_blocks) tallies_at[b->site] = (site_tallies){0};
    basic_blocks.count = most_critical_work = 0;
}

// If these lanes left some behind at the end of their last basic block, its branch diverged.
static void note_divergence(recorded_warp *warp, uint32_t lanes, double weight) {
    int first = sim_first(lanes);
    uint32_t together = warp->came_with[first];
    if (!(together & ~lanes)) return;
    basic_block_tally *branch = &basic_blocks.items[warp->came_from[first]];
    branch->divergent_runs += weight;
    if (branch->example_part == branch->example_lanes ||
        __builtin_popcount(together) > __builtin_popcount(branch->example_lanes)) {
        branch->example_lanes = together;
        branch->example_part = together & lanes;
    }
    SIM_FOR_LANES(lane, together) warp->came_with[lane] = 0;
}

// Returns the number of its tally.
static uint32_t count_run(const recorded_block *block, recorded_warp *warp, uint32_t site,
                          bool is_slow_path, uint32_t lanes) {
    uint32_t *known = is_slow_path ? &tallies_at[site].slow_path : &tallies_at[site].basic_block;
    if (!*known) {
        *APPEND(basic_blocks) = (basic_block_tally){.site = site,
                                                    .is_slow_path = is_slow_path,
                                                    .example_lanes = lanes,
                                                    .example_part = lanes};
        *known = basic_blocks.count;
    }
    uint32_t number = *known - 1;
    basic_blocks.items[number].runs += block->weight;
    basic_blocks.items[number].lanes += block->weight * __builtin_popcount(lanes);
    while (warp->runs.count <= number) *APPEND(warp->runs) = 0;
    warp->runs.items[number]++;
    return number;
}

void sim_runs_slow_path(recorded_block *block, recorded_warp *warp, uint32_t site, uint32_t lanes) {
    enum { BASIC_BLOCKS_IN_IT = 6 };
    count_run(block, warp, site, true, lanes);
    warp->work += BASIC_BLOCKS_IN_IT;
}

void sim_runs_basic_block(recorded_block *block, recorded_warp *warp, uint32_t site,
                          uint32_t lanes) {
    uint32_t number = count_run(block, warp, site, false, lanes);
    note_divergence(warp, lanes, block->weight);
    SIM_FOR_LANES(lane, lanes) {
        warp->came_from[lane] = number;
        warp->came_with[lane] = lanes;
    }
    warp->work++;
    warp->in_batch = false;
}

// A block gets from one barrier to the next as fast as its slowest warp.
void sim_runs_slowest_warp(recorded_block *block) {
    recorded_warp *slowest = block->warps;
    for (recorded_warp *warp = block->warps; warp != block->warps + WARPS; warp++)
        if (warp->work > slowest->work) slowest = warp;
    while (block->critical_runs_of.count < slowest->runs.count)
        *APPEND(block->critical_runs_of) = 0;
    for (size_t b = 0; b < slowest->runs.count; b++) {
        block->critical_runs_of.items[b] += slowest->runs.items[b];
        basic_blocks.items[b].critical_runs += block->weight * slowest->runs.items[b];
    }
    block->critical_work += slowest->work;
    for (recorded_warp *warp = block->warps; warp != block->warps + WARPS; warp++) {
        block->work += warp->work;
        warp->work = warp->runs.count = 0;
    }
}

void sim_runs_block_ends(recorded_block *block) {
    if (block->critical_work > most_critical_work) {
        most_critical_work = block->critical_work;
        for (size_t b = 0; b < basic_blocks.count; b++)
            basic_blocks.items[b].longest_runs =
                b < block->critical_runs_of.count ? block->critical_runs_of.items[b] : 0;
    }
    block->critical_runs_of.count = 0;
}

static void write_runs(FILE *to, const char *name, bool of_slow_paths) {
    const char *comma = "";
    fprintf(to, ",\"%s\":[", name);
    FOR_EACH(b, basic_blocks) {
        if (b->is_slow_path != of_slow_paths) continue;
        fputs(comma, to);
        comma = ",";
        sim_channel_place(to, b->site);
        fprintf(to,
                ",\"runs\":%.9g,\"lanes\":%.9g,\"critical_runs\":%.9g,\"divergent_runs\":%.9g"
                ",\"longest_runs\":%" PRIu64 ",\"example_lanes\":%" PRIu32
                ",\"example_part\":%" PRIu32 "}",
                b->runs, b->lanes, b->critical_runs, b->divergent_runs, b->longest_runs,
                b->example_lanes, b->example_part);
    }
    fputs("]", to);
}

void sim_runs_write(FILE *to) {
    write_runs(to, "basic_blocks", false);
    write_runs(to, "slow_paths", true);
}
