// Rung 5: the same three loops, shared among a team.
//
// Threads come last, because they multiply whatever speed one core has. The team packs one slab
// together and then shares out C, so no two threads ever add to the same element.
// `guided` hands out long runs first, which keep a thread on one panel and that panel in its cache.
// The short runs at the end let the fast threads make up for the slow ones.
#include "micro_kernel.h"

static void threads(product p) {
    if (p.k == 0) clear_c(p);
#pragma omp parallel
    for (int64_t start = 0; start < p.k; start += DEPTH) {
        slab s = slab_at(p, start);
#pragma omp for schedule(dynamic) nowait
        for (int64_t top = 0; top < s.depth; top += PACK_ROWS) pack_b(p, s, top);
#pragma omp for schedule(dynamic, 2)
        for (int64_t top = 0; top < p.m; top += ROWS) pack_a(p, s, top);
#pragma omp for collapse(2) schedule(guided)
        for (int64_t panel = 0; panel < p.n; panel += PANEL)
            for (int64_t top = 0; top < p.m; top += ROWS) strip_times_panel(p, s, top, panel);
    }
}
