// Adds up what each memory instruction does, a warp at a time.
#include <inttypes.h>

#include "../requests.h"
#include "record.h"

static LIST(access_tally) accesses;

// For each site, 1 + the numbers of its tallies. A generic pointer may reach several spaces.
typedef struct {
    uint32_t access[SPACES][OPERATIONS];
} site_tallies;
static site_tallies *tallies_at;

access_tally *sim_tally_numbered(uint32_t number) { return &accesses.items[number]; }

void sim_tally_starts(void) {
    if (!tallies_at) tallies_at = sim_need(calloc(SIM_MOST_SITES, sizeof *tallies_at));
    FOR_EACH(a, accesses) tallies_at[a->site] = (site_tallies){0};
    accesses.count = 0;
}

static uint32_t number_of_tally(const warp_request *r) {
    uint32_t *number = &tallies_at[r->site].access[r->space][r->operation];
    if (!*number) {
        const void *address = (const void *)(uintptr_t)r->addresses[sim_first(r->lanes)];
        *APPEND(accesses) =
            (access_tally){.site = r->site,
                           .space = r->space,
                           .operation = r->operation,
                           .width = r->width,
                           .first_low = UINT64_MAX,
                           .array = r->space == LOCAL ? NULL : sim_region_at(address)};
        *number = accesses.count;
    }
    return *number - 1;
}

// Appends one touch for each line of the request, and returns the number of its sectors.
static int touch_lines(recorded_warp *warp, const warp_request *r, uint32_t tally) {
    size_t first = warp->touches.count;
    uint64_t highest = 0;
    SIM_FOR_LANES(lane, r->lanes) {
        uint64_t last = (r->addresses[lane] + r->width - 1) / SECTOR;
        for (uint64_t sector = r->addresses[lane] / SECTOR; sector <= last; sector++) {
            uint64_t line = sector / SECTORS;
            size_t k = line > highest ? first : warp->touches.count;
            while (k > first && warp->touches.items[k - 1].line != line) k--;
            if (k == first) {
                *APPEND(warp->touches) = (touch){.line = line, .tally = tally};
                k = warp->touches.count;
            }
            warp->touches.items[k - 1].sectors |= 1u << sector % SECTORS;
            if (line > highest) highest = line;
        }
    }
    warp->touches.items[first].starts_batch = !warp->in_batch;
    warp->touches.items[warp->touches.count - 1].ends_request = true;
    int sectors = 0;
    for (size_t k = first; k < warp->touches.count; k++)
        sectors += __builtin_popcount(warp->touches.items[k].sectors);
    return sectors;
}

// The most lanes that share an address, among those whose address is in [start, start + bytes).
static int most_on_one_address(const uint64_t *addresses, int count, uint64_t start,
                               uint64_t bytes) {
    int most = 0;
    for (int i = 0; i < count; i++) {
        if (addresses[i] - start >= bytes) continue;
        int same = 1;
        for (int k = i + 1; k < count; k++) same += addresses[k] == addresses[i];
        if (same > most) most = same;
    }
    return most;
}

// Atomic updates of one address take turns. Returns the turns, summed over the sectors.
static int count_turns(const recorded_block *block, const touch *lines, size_t line_count,
                       const uint64_t *addresses, int count) {
    int total = 0;
    for (const touch *t = lines; t != lines + line_count; t++) {
        int passes[SECTORS] = {0};
        SIM_FOR_LANES(sector, t->sectors) {
            uint64_t start = (uint64_t)t->line * LINE + (uint64_t)sector * SECTOR;
            total += passes[sector] = most_on_one_address(addresses, count, start, SECTOR);
        }
        sim_contention_add(block, t->line, passes);
    }
    return total;
}

static void note_first_request(access_tally *tally, const recorded_block *block,
                               const recorded_warp *warp, const warp_request *r) {
    if (tally->in_block != block->number) tally->warps_begun = 0;
    tally->in_block = block->number;
    uint32_t this_warp = 1u << (warp - block->warps);
    if (tally->warps_begun & this_warp) return;
    tally->warps_begun |= this_warp;
    SIM_FOR_LANES(lane, r->lanes) {
        uint64_t address = r->addresses[lane];
        if (address < tally->first_low) tally->first_low = address;
        if (address > tally->first_high) tally->first_high = address;
    }
}

void sim_tally_request(recorded_block *block, recorded_warp *warp, const warp_request *r) {
    uint32_t number = number_of_tally(r);
    access_tally *tally = &accesses.items[number];
    uint64_t addresses[32];
    int count = 0;
    SIM_FOR_LANES(lane, r->lanes) addresses[count++] = r->addresses[lane];

    double weight = block->weight;
    int different = r->space == SHARED ? count : distinct(addresses, count, 0);
    int whole_rows = (int)((count * r->width + LINE - 1) / LINE);
    bool may_pair = r->operation == LOAD && (r->space == SHARED || r->width < 16);
    wavefronts passes = {whole_rows, whole_rows};  // of a bulk copy
    if (r->space == CONSTANT)
        passes = (wavefronts){different, 1};
    else if (r->width <= 16)
        passes = count_wavefronts(r->addresses, r->lanes, r->width, !may_pair);
    tally->requests += weight;
    tally->lanes += weight * count;
    tally->bytes += weight * different * r->width;
    tally->wavefronts += weight * passes.actual;
    tally->ideal_wavefronts += weight * passes.ideal;

    note_first_request(tally, block, warp, r);

    int cost = passes.actual;
    if (r->space == GLOBAL || r->space == LOCAL) {
        size_t first = warp->touches.count;
        cost = touch_lines(warp, r, number);
        size_t lines = warp->touches.count - first;
        tally->sectors += weight * cost;
        tally->lines += weight * (double)lines;
        if (r->operation == ATOMIC)
            tally->collisions +=
                weight * count_turns(block, warp->touches.items + first, lines, addresses, count);
        warp->in_batch = r->operation == LOAD;
        block->work += cost / SECTORS;  // which loads the SM, but hardly holds up the warp
    } else if (r->operation == ATOMIC) {
        tally->collisions += weight * most_on_one_address(addresses, count, 0, UINT64_MAX);
    }
    bool is_bulk = r->width > 16;  // the warp only starts such a copy, and goes on
    warp->work += is_bulk ? 0 : r->space == GLOBAL ? 4 : 1;
    if (64 * cost + count > tally->example_cost) {
        tally->example_cost = 64 * cost + count;
        tally->example_lanes = r->lanes;
        memcpy(tally->example, r->addresses, sizeof tally->example);
    }
}

static void write_reuse(FILE *to, const char *name, const double *buckets) {
    const char *comma = "";
    fprintf(to, ",\"%s\":[", name);
    for (int bucket = 0; bucket < DISTANCES; bucket++) {
        if (buckets[bucket] == 0) continue;
        fprintf(to, "%s[%d,%g]", comma, bucket, buckets[bucket]);
        comma = ",";
    }
    fputs("]", to);
}

// The assembler merges neighbouring accesses to shared memory into wider ones.
static int example_wavefronts(const access_tally *a, size_t width) {
    uint64_t aligned[32] = {0};
    SIM_FOR_LANES(lane, a->example_lanes) aligned[lane] = a->example[lane] & -width;
    return count_wavefronts(aligned, a->example_lanes, width, a->operation != LOAD).actual;
}

static void write_access(FILE *to, const access_tally *a) {
    static const char *const spaces[] = {"global", "shared", "constant", "local"};
    static const char *const operations[] = {"load", "store", "atomic"};
    sim_channel_place(to, a->site);
    fprintf(to, ",\"space\":\"%s\",\"operation\":\"%s\",\"width\":%u,\"array\":%" PRIuPTR,
            spaces[a->space], operations[a->operation], a->width,
            a->array ? (uintptr_t)a->array->start : 0);
    fprintf(to,
            ",\"requests\":%.9g,\"lanes\":%.9g,\"bytes\":%.9g,\"sectors\":%.9g,\"lines\":%.9g"
            ",\"wavefronts\":%.9g,\"ideal_wavefronts\":%.9g,\"collisions\":%.9g",
            a->requests, a->lanes, a->bytes, a->sectors, a->lines, a->wavefronts,
            a->ideal_wavefronts, a->collisions);
    fprintf(to, ",\"first_span\":%" PRIu64, a->first_high - a->first_low + a->width);
    write_reuse(to, "sector_reuse", a->sector_reuse);
    write_reuse(to, "line_reuse", a->line_reuse);
    write_reuse(to, "request_reuse", a->request_reuse);
    fprintf(to, ",\"wavefronts_by_width\":[%d,%d,%d],\"example\":[", example_wavefronts(a, 4),
            example_wavefronts(a, 8), example_wavefronts(a, 16));
    for (int lane = 0; lane < 32; lane++) {
        if (a->example_lanes >> lane & 1)
            fprintf(to, "%" PRIu64, a->example[lane]);
        else
            fputs("null", to);
        fputs(lane < 31 ? "," : "]}", to);
    }
}

void sim_tally_write(FILE *to) {
    fputs(",\"accesses\":[", to);
    FOR_EACH(a, accesses) {
        if (a != accesses.items) fputs(",", to);
        write_access(to, a);
    }
    fputs("]", to);
}
