// Finds the lines of global memory on which most atomic operations wait for each other.
#include <inttypes.h>

#include "record.h"

enum { SLOTS = 1 << 16, HOTTEST = 256 };

typedef struct {
    uint64_t line, first_block, last_block, latest_block;
    double blocks, visits, weighted_visits;
    double passes[SECTORS];
    uint64_t first_in[SECTORS], lifetime[SECTORS];  // of each sector, in blocks
} contended_line;

// A line that finds its slot taken by another wears that one down, so a hot line keeps its own.
static contended_line *slots;
static LIST(uint32_t) used;

void sim_contention_add(const recorded_block *block, uint64_t line, const int passes[SECTORS]) {
    if (!slots) slots = sim_need(calloc(SLOTS, sizeof *slots));
    uint32_t slot = (line ^ line >> 16) % SLOTS;
    contended_line *c = &slots[slot];
    uint64_t number = block->number;
    if (!c->line) *APPEND(used) = slot;
    if (c->line != line && c->visits > 1) {
        c->visits--;
        return;
    }
    if (c->line != line) *c = (contended_line){line, number, number, number, .blocks = 1};
    c->blocks += c->latest_block != number;
    c->latest_block = number;
    if (number < c->first_block) c->first_block = number;
    if (number > c->last_block) c->last_block = number;
    c->visits++;
    c->weighted_visits += block->weight;
    for (int sector = 0; sector < SECTORS; sector++) {
        if (!passes[sector]) continue;
        if (c->passes[sector] == 0 || number < c->first_in[sector]) c->first_in[sector] = number;
        c->lifetime[sector] = number - c->first_in[sector];
        c->passes[sector] += passes[sector];
    }
}

// The blocks that a sampled one stands for have lines of their own, unless distant ones share it.
static double scale(const contended_line *c) {
    double between = (double)(c->last_block - c->first_block + 1) / c->blocks;
    double weight = c->weighted_visits / c->visits;
    return weight < between ? weight : between;
}

static double heat(uint32_t slot) {
    const contended_line *c = &slots[slot];
    return scale(c) * (c->passes[0] + c->passes[1] + c->passes[2] + c->passes[3]);
}

static int hottest_first(const void *left, const void *right) {
    double a = heat(*(const uint32_t *)left), b = heat(*(const uint32_t *)right);
    return (a < b) - (a > b);
}

void sim_contention_write(FILE *to) {
    if (used.count) qsort(used.items, used.count, sizeof *used.items, hottest_first);
    fputs(",\"hot_lines\":[", to);
    for (size_t i = 0; i < used.count && i < HOTTEST; i++) {
        const contended_line *c = &slots[used.items[i]];
        double times = scale(c);
        uint64_t lifetime = 0;
        for (int sector = 0; sector < SECTORS; sector++)
            if (c->lifetime[sector] > lifetime) lifetime = c->lifetime[sector];
        fprintf(to,
                "%s{\"address\":%" PRIu64
                ",\"visits\":%g,\"passes\":[%g,%g,%g,%g],\"lifetime\":%" PRIu64 "}",
                i ? "," : "", c->line * LINE, times * c->visits, times * c->passes[0],
                times * c->passes[1], times * c->passes[2], times * c->passes[3], lifetime);
    }
    fputs("]", to);
    FOR_EACH(slot, used) slots[*slot] = (contended_line){0};
    used.count = 0;
}
