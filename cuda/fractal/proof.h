// How to check a chaotic picture. Near the set's edge one rounding changes the count, so two right
// programs differ there. Everywhere else they must agree, and a bound on the error tells which.
#pragma once
#include "escape.h"

#include <complex>

struct Reference {
    int steps;
    bool certain;  // no rounding of the given size could have changed the count
};

// Follows the orbit in long double, inside a disc that holds every orbit whose operations are each
// off by at most `roundoff`. The count is certain if that disc never touches the escape circle.
static Reference follow(const View &view, int column, int row, double roundoff) {
    typedef std::complex<long double> complex;
    complex offset(2 * column + 1 - view.width, view.height - 1 - 2 * row);
    complex point = complex(view.x, view.y) + offset * (long double)(view.pixel / 2);
    complex z = view.julia ? point : 0, c = view.julia ? complex(view.cx, view.cy) : point;
    double k = view.power, size_of_c = (double)abs(c);
    double misplaced = 4 * roundoff * ((double)abs(point) + hypot(view.x, view.y));
    double disc = view.julia ? misplaced : 0;
    bool whole = k == (int)k, certain = true;
    for (int steps = 0;; steps++) {
        double size = sqrt((double)norm(z));
        certain = certain && fabs(size - view.radius) > disc + 4 * roundoff * view.radius;
        if (size > view.radius || steps == view.limit) return {steps, certain};
        // Any other power jumps where the angle does, on the negative real axis.
        if (!whole && z.real() < disc && fabsl(z.imag()) < disc) certain = false;
        if (certain) {
            double slope = k * pow(size + disc, k - 1);  // how much a step stretches the disc
            disc = slope * (disc + (whole ? 3 : 20) * roundoff * (size + disc)) +
                   3 * roundoff * size_of_c + (view.julia ? 0 : misplaced);
        }
        complex power = whole ? z : std::polar(powl(abs(z), k), k * arg(z));
        for (int i = 1; whole && i < k; i++) power *= z;
        z = power + c;
    }
}

// Two parts of Mandelbrot's set have a formula: the cardioid and the disc on its left. There the
// orbit falls into a cycle of one or two points, which attracts if its multiplier is below 1.
static bool surely_inside(const View &view, int column, int row) {
    if (view.julia || view.power != 2) return false;
    Orbit<double> z = start_orbit<double>(view, column, row);
    double x = 1 - 4 * z.cx, y = 4 * z.cy, size = sqrt(x * x + y * y);
    double of_one = 1 + size - sqrt(2 * (size + x));  // |1 - sqrt(1 - 4c)|^2
    double of_two = 16 * ((z.cx + 1) * (z.cx + 1) + z.cy * z.cy);
    return of_one < 0.99 || of_two < 0.99;
}

struct Tally {
    int64_t wrong, inside, steps;     // over all pixels
    int64_t sampled, certain, moved;  // over those whose orbits were followed again
};

static void check_picture(const View &view, const Escape *ends, double roundoff, Tally *tally) {
    int64_t pixels = (int64_t)view.width * view.height;
    int64_t wrong = 0, inside = 0, steps = 0, certain = 0, moved = 0;
#pragma omp parallel for reduction(+ : wrong, inside, steps)
    for (int64_t i = 0; i < pixels; i++) {
        steps += ends[i].steps;
        if (ends[i].steps == view.limit)
            inside++;
        else
            wrong += ends[i].steps < 0 || ends[i].steps > view.limit ||
                     !(ends[i].modulus2 >= 0.999 * view.radius * view.radius) ||
                     surely_inside(view, (int)(i % view.width), (int)(i / view.width));
    }
    int64_t sampled = (int64_t)fmin(pixels, fmax(64, 5e5 / view.limit));
#pragma omp parallel for schedule(dynamic) reduction(+ : wrong, certain, moved)
    for (int64_t s = 0; s < sampled; s++) {
        int64_t i = sampled == pixels ? s : (int64_t)(lab_hash(s) % pixels);
        Reference exact = follow(view, (int)(i % view.width), (int)(i / view.width), roundoff);
        certain += exact.certain;
        moved += ends[i].steps != exact.steps;
        wrong += ends[i].steps != exact.steps && exact.certain;
    }
    *tally = {tally->wrong + wrong,     tally->inside + inside,   tally->steps + steps,
              tally->sampled + sampled, tally->certain + certain, tally->moved + moved};
}

static void report(const Tally &tally) {
    lab_equal("wrong_pixels", tally.wrong, 0);
    if (tally.certain == 0)
        lab_unchecked("certain", 0,
                      "At this precision, rounding could change every pixel's count.");
    lab_figure("inside", (double)tally.inside);
    lab_figure("steps", (double)tally.steps);
    lab_figure("moved_percent", 100.0 * (double)tally.moved / (double)tally.sampled);
    lab_rate((double)tally.steps, "Gstep/s");
}
