// Finds the threads outside the sample that run far longer than those in it.
//
// A straggler matters if it ends last, which depends on its length and on when its block starts.
// So the grid is cut into parts, and the longest of each part is kept.
#include <inttypes.h>
#include <pthread.h>

#include "record.h"

enum { PARTS = 32, FEW_RUNS = 16 };

typedef struct {
    uint64_t block, runs;
} straggler;

typedef struct {
    uint32_t ptx_line;
    uint64_t runs;
} loop_block;

static straggler in_part[PARTS], longest;
static LIST(loop_block) loops_of_longest;
static double sampled_runs, sampled_blocks;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void sim_stragglers_start(void) {
    memset(in_part, 0, sizeof in_part);
    longest = (straggler){0};
    loops_of_longest.count = 0;
    sampled_runs = sampled_blocks = 0;
}

void sim_stragglers_compare_with(const recorded_block *block) {
    for (size_t b = 0; b < block->critical_runs_of.count; b++)
        sampled_runs += (double)block->critical_runs_of.items[b];
    sampled_blocks++;
}

uint64_t sim_stragglers_threshold(void) {
    return sampled_blocks > 0 ? (uint64_t)(2 * sampled_runs / sampled_blocks) + FEW_RUNS
                              : UINT64_MAX;
}

// A tie goes to the later block, so that the order in which workers report does not matter.
static bool is_longer(straggler a, straggler b) {
    return a.runs > b.runs || (a.runs == b.runs && a.block > b.block);
}

void sim_stragglers_add(const sim_block *block, const sim_loop_counts *counts) {
    straggler found = {block->number, counts->runs};
    straggler *rival = &in_part[block->number / (block->grid->block_count / PARTS + 1)];
    pthread_mutex_lock(&lock);
    if (is_longer(found, *rival)) *rival = found;
    if (is_longer(found, longest)) {
        longest = found;
        loops_of_longest.count = 0;
        for (size_t k = 0; k < counts->count; k++)
            if (counts->late_runs[k])
                *APPEND(loops_of_longest) = (loop_block){counts->names[k], counts->late_runs[k]};
    }
    pthread_mutex_unlock(&lock);
}

void sim_stragglers_write(FILE *to) {
    const char *comma = "";
    fputs(",\"stragglers\":[", to);
    for (const straggler *s = in_part; s != in_part + PARTS; s++) {
        if (!s->runs) continue;
        fprintf(to, "%s[%" PRIu64 ",%" PRIu64 "]", comma, s->block, s->runs);
        comma = ",";
    }
    fputs("],\"straggler_loops\":[", to);
    FOR_EACH(b, loops_of_longest) {
        fprintf(to, "%s[%" PRIu32 ",%" PRIu64 "]", b == loops_of_longest.items ? "" : ",",
                b->ptx_line, b->runs);
    }
    fputs("]", to);
}
