// Heat flow with OpenMP. STATEMENT.md says what it computes.
#include <string.h>

#include "plate.h"

#if !STARTER
static float next_value(const float *old, int x, int y, int width, int height) {
    float own = old[(size_t)y * width + x], flow = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            flow += weight(dx, dy) * (temperature(old, x + dx, y + dy, width, height) - own);
    return own + flow / 128;
}
#endif

// Leaves the result in u. `spare` is as large as u, and yours to use.
void heat_omp(float *u, float *spare, int width, int height, int steps) {
#if STARTER
    // TODO
#else
    // The barrier that ends `omp for` keeps the threads at the same step.
#pragma omp parallel
    for (int step = 0; step < steps; step++) {
        float *old = step % 2 ? spare : u, *next = step % 2 ? u : spare;
#pragma omp for schedule(static)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                next[(size_t)y * width + x] = next_value(old, x, y, width, height);
    }
    if (steps % 2) memcpy(u, spare, sizeof(float) * width * height);
#endif
}
