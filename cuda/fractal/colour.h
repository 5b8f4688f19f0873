// Smooth colouring. Whole step counts would paint bands; the last step's overshoot fills them in.
#pragma once
#include "escape.h"

// Far out, a step multiplies log |z| by k. So log log |z| / log k counts steps, with a fraction.
static double smooth_steps(const View &view, Escape end) {
    double overshoot = log(end.modulus2) / (2 * log(view.radius));  // from 1 to k
    return fmax(0, end.steps + 1 - log(overshoot) / log(view.power));
}

static void colour(const View &view, const Escape *ends, uint8_t *rgb) {
    enum { STOPS = 8 };
    static const double palette[STOPS][3] = {{6, 10, 42},     {18, 62, 140},  {70, 170, 220},
                                             {240, 250, 245}, {255, 190, 60}, {215, 80, 30},
                                             {100, 16, 60},   {24, 8, 48}};
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)view.width * view.height; i++) {
        if (ends[i].steps >= view.limit) {
            memset(&rgb[3 * i], 0, 3);
            continue;
        }
        // Counts soar near the set. The logarithm gives each tenfold rise a like share of colours.
        double place = 3.4 * log(1 + smooth_steps(view, ends[i]) / 12), part = place - floor(place);
        const double *from = palette[(int)place % STOPS], *to = palette[((int)place + 1) % STOPS];
        for (int c = 0; c < 3; c++) rgb[3 * i + c] = (uint8_t)(from[c] + part * (to[c] - from[c]));
    }
}
