// The ceiling: as many multiply-adds as the product needs, on registers alone.
//
// A multiply-add takes about four cycles, and a core can start two in each. So it takes at least
// eight independent chains to keep the core busy, which is also why a tile has so many sums.
#include "product.h"
#include "vectors.h"

enum { CHAINS = 12 };

static void multiply_adds(double total) {
    volatile float half = 0.5f;  // hidden from the compiler, as is the result
    vector factor = broadcast(half), chain[CHAINS];
    UNROLLED for (int i = 0; i < CHAINS; i++) chain[i] = broadcast((float)i);
    for (int64_t steps = (int64_t)ceil(total / (CHAINS * LANES)); steps > 0; steps--)
        UNROLLED for (int i = 0; i < CHAINS; i++) chain[i] = multiply_add(chain[i], factor, factor);
    UNROLLED for (int i = 1; i < CHAINS; i++) chain[0] += chain[i];
    volatile vector result = chain[0];
    (void)result;
}

static void fma_limit_serial(product p) { multiply_adds((double)p.m * (double)p.k * (double)p.n); }

// In small pieces, so that the slowest core does not set the pace.
static void fma_limit(product p) {
    int pieces = 64 * omp_get_max_threads();
#pragma omp parallel for schedule(guided)
    for (int piece = 0; piece < pieces; piece++)
        multiply_adds((double)p.m * (double)p.k * (double)p.n / pieces);
}
