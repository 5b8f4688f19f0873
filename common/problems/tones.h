// Signals whose Fourier transforms are known: a constant, a cosine and a sine. The sine's frequency
// differs from signal to signal, and its transform shows a wrong sign in the exponent.
#ifndef PROBLEMS_TONES_H
#define PROBLEMS_TONES_H

#include "../lab.h"

// Signal s is 0.5 + 3 cos(2 pi 7 t / n) + 2 sin(2 pi (123 + s) t / n). The phase is reduced in
// integers, because a large angle has too few digits after the point.
static inline void tones_fill(float2 *signals, int64_t n, int64_t batch) {
    double2 *circle = LAB_ALLOC(double2, n);
    for (int64_t t = 0; t < n; t++) {
        double angle = 2 * M_PI * (double)t / (double)n;
        circle[t] = make_double2(cos(angle), sin(angle));
    }
    for (int64_t s = 0; s < batch; s++)
        for (int64_t t = 0; t < n; t++) {
            double sample = 0.5 + 3 * circle[7 * t % n].x + 2 * circle[(123 + s) * t % n].y;
            signals[s * n + t] = make_float2((float)sample, 0);
        }
    free(circle);
}

// A spectrum is right if its distance from the exact one is at most `relative` times its length.
static inline void tones_check(const float2 *spectra, int64_t n, int64_t batch, double relative) {
    int64_t wrong = 0;
    for (int64_t s = 0; s < batch && n > 0; s++) {
        int64_t cosine = 7 % n, sine = (123 + s) % n;
        double error = 0, length = 0;
        for (int64_t f = 0; f < n; f++) {
            int64_t mirror = f ? n - f : 0;
            double re = (double)n * (0.5 * (f == 0) + 1.5 * ((f == cosine) + (mirror == cosine)));
            double im = (double)n * ((mirror == sine) - (f == sine));
            float2 found = spectra[s * n + f];
            error += (found.x - re) * (found.x - re) + (found.y - im) * (found.y - im);
            length += re * re + im * im;
        }
        wrong += !lab_within(sqrt(error), 0, relative * sqrt(length));
    }
    lab_equal("wrong", wrong, 0);
    if (batch > 0 && n > 14)  // the spectrum's length is below 4 n
        lab_near("bin_7", spectra[7].x, 1.5 * (double)n, relative * 4 * (double)n);
    if (n > 0) lab_rate(5.0 * (double)(batch * n) * log2((double)n), "GFLOP/s");  // by convention
}

#endif
