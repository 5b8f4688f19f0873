// Rung 4: keep a tile of C in vector registers, and feed it from packed copies of A and B.
//
// With AVX2 a tile is 6 x 16 floats. One step loads 6 floats of A and 2 vectors of B, and does 12
// multiply-adds with them, so at last the arithmetic is the limit. Packing lays the inputs out in
// the very order in which the steps read them. Each level of memory then has a job:
//
//     registers   a tile of C     ROWS x COLUMNS
//     level 1, 2  a strip of A    ROWS x DEPTH, used for every tile across the panel
//     level 2     a panel of B    DEPTH x PANEL, used for every strip of A
//     level 3     a slab of each  m x DEPTH of A and DEPTH x n of B, packed once
#ifndef MICRO_KERNEL_H
#define MICRO_KERNEL_H

#include "product.h"
#include "vectors.h"

// In floats: a cache line, and how far ahead of its use the packed data is sent for.
enum { LINE = 16, AHEAD = 640 };

// Stores the product of two packed strips in the tile at c, or adds it to what is there.
static void tile(int64_t depth, const float *a, const float *b, float *c, int64_t stride,
                 bool add) {
    vector sum[ROWS][VECTORS];
    UNROLLED for (int i = 0; i < ROWS; i++) {
        UNROLLED for (int j = 0; j < VECTORS; j++) sum[i][j] = broadcast(0);
        // C is far away in memory. Ask for it now, and it will be near when the sums are done.
        const float *row = &c[i * stride];
        UNROLLED for (int j = 0; j < COLUMNS; j += LINE) __builtin_prefetch(&row[j], 0, 2);
        __builtin_prefetch(&row[COLUMNS - 1], 0, 2);  // a row may straddle one more line
    }
#pragma GCC unroll 4
    for (int64_t l = 0; l < depth; l++, a += ROWS, b += COLUMNS) {
        __builtin_prefetch(&a[AHEAD]);
        UNROLLED for (int j = 0; j < COLUMNS; j += LINE) __builtin_prefetch(&b[AHEAD + j]);
        UNROLLED for (int i = 0; i < ROWS; i++) {
            UNROLLED for (int j = 0; j < VECTORS; j++) {
                sum[i][j] = multiply_add(broadcast(a[i]), load(&b[j * LANES]), sum[i][j]);
            }
        }
    }
    UNROLLED for (int i = 0; i < ROWS; i++, c += stride) {
        UNROLLED for (int j = 0; j < VECTORS; j++) {
            store(&c[j * LANES], add ? load(&c[j * LANES]) + sum[i][j] : sum[i][j]);
        }
    }
}

// The slab is columns `start` to `start + depth` of A, and the same rows of B.
typedef struct {
    int64_t start, depth;
} slab;

static slab slab_at(product p, int64_t start) { return (slab){start, least(DEPTH, p.k - start)}; }

// Packs the strip of A that starts at row `top`, column by column. Zeros stand for missing rows.
static void pack_a(product p, slab s, int64_t top) {
    const float *from = &p.a[top * p.k + s.start];
    float *to = &p.packed_a[top * s.depth];
    int64_t rows = p.m - top;
    for (int64_t l = 0; l < s.depth; l++)
        UNROLLED for (int i = 0; i < ROWS; i++) *to++ = i < rows ? from[i * p.k + l] : 0;
}

// Packs a few rows of B's slab, dealing them out to strips that are COLUMNS wide.
enum { PACK_ROWS = 8 };

static void pack_b(product p, slab s, int64_t top) {
    int64_t bottom = least(top + PACK_ROWS, s.depth);
    for (int64_t left = 0; left < p.n; left += COLUMNS)
        for (int64_t l = top; l < bottom; l++) {
            const float *from = &p.b[(s.start + l) * p.n + left];
            float *to = &p.packed_b[left * s.depth + l * COLUMNS];
            if (left + COLUMNS <= p.n)
                UNROLLED for (int j = 0; j < COLUMNS; j += LANES) store(&to[j], load(&from[j]));
            else
                for (int j = 0; j < COLUMNS; j++) to[j] = left + j < p.n ? from[j] : 0;
        }
}

// One strip of A times one panel of B: a row of tiles.
static void strip_times_panel(product p, slab s, int64_t top, int64_t panel) {
    for (int64_t left = panel; left < least(panel + PANEL, p.n); left += COLUMNS) {
        const float *a = &p.packed_a[top * s.depth], *b = &p.packed_b[left * s.depth];
        float *c = &p.c[top * p.n + left];
        int64_t rows = least(ROWS, p.m - top), columns = least(COLUMNS, p.n - left);
        bool add = s.start > 0;
        if (rows == ROWS && columns == COLUMNS) {
            tile(s.depth, a, b, c, p.n, add);
            continue;
        }
        float edge[ROWS * COLUMNS];  // this tile overhangs C, so only a part of it is kept
        tile(s.depth, a, b, edge, COLUMNS, false);
        for (int64_t i = 0; i < rows; i++)
            for (int64_t j = 0; j < columns; j++)
                c[i * p.n + j] = edge[i * COLUMNS + j] + (add ? c[i * p.n + j] : 0);
    }
}

static void micro_kernel(product p) {
    if (p.k == 0) clear_c(p);
    for (int64_t start = 0; start < p.k; start += DEPTH) {
        slab s = slab_at(p, start);
        for (int64_t top = 0; top < p.m; top += ROWS) pack_a(p, s, top);
        for (int64_t top = 0; top < s.depth; top += PACK_ROWS) pack_b(p, s, top);
        for (int64_t panel = 0; panel < p.n; panel += PANEL)
            for (int64_t top = 0; top < p.m; top += ROWS) strip_times_panel(p, s, top, panel);
    }
}

#endif
