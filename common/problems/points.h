// The potential-energy problem: its options, its points, and the check of an energy.
#ifndef PROBLEMS_POINTS_H
#define PROBLEMS_POINTS_H

#include "point_file.h"
#include "point_shapes.h"

// Relative tolerances. A row of n doubles adds up to within n 2^-53, and mostly far closer. A float
// term is within a few 2^-24, and 1e-6 is 17 of those.
#define POINTS_IN_DOUBLE 1e-10
#define POINTS_IN_FLOAT 1e-6

enum { POINTS_LATTICE, POINTS_LINE, POINTS_RING, POINTS_CUBE, POINTS_FILE };
enum { POINTS_SERIAL_MAX = 20000 };  // the serial sum takes about a second for this many

static struct {
    int64_t n;
    point *at;
    const char *path;
    int shape, scale;        // the coordinates are the user's times 2^scale
    double formula, serial;  // the energy by each of the two references
} points;

// One term of the sum.
LAB_HOST_DEVICE static inline double inverse_distance(point a, point b) {
    double dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
    return 1 / sqrt(dx * dx + dy * dy + dz * dz);
}

LAB_HOST_DEVICE static inline int64_t pairs_of(int64_t n) { return n * (n - 1) / 2; }

// The box around some points.
typedef struct {
    point low, high;
} point_box;

static inline point_box points_box(const point *p, int64_t n) {
    point low = p[0], high = p[0];
    for (const point *q = p; q < p + n; q++) {
        low = (point){q->x < low.x ? q->x : low.x, q->y < low.y ? q->y : low.y,
                      q->z < low.z ? q->z : low.z};
        high = (point){q->x > high.x ? q->x : high.x, q->y > high.y ? q->y : high.y,
                       q->z > high.z ? q->z : high.z};
    }
    return (point_box){low, high};
}

// The square of 1e200 or 1e-200 is not a double. So multiply the points by a power of two, which
// is exact, to make the set about 1 wide. If it has detail too fine even then, make it 2^480 wide.
static inline void points_rescale(void) {
    point_box box = points_box(points.at, points.n);
    point size = {box.high.x - box.low.x, box.high.y - box.low.y, box.high.z - box.low.z};
    double width = fmin(fmax(size.x, fmax(size.y, size.z)), 0x1p1023), finest = width;
    for (point *p = points.at; p < points.at + points.n; p++) {
        *p = (point){size.x > 0 ? p->x : 0, size.y > 0 ? p->y : 0, size.z > 0 ? p->z : 0};
        if (p->x != 0) finest = fmin(finest, fabs(p->x));
        if (p->y != 0) finest = fmin(finest, fabs(p->y));
        if (p->z != 0) finest = fmin(finest, fabs(p->z));
    }
    if (width == 0) return;
    int scale = points.scale = (ilogb(width) - ilogb(finest) > 440 ? 480 : 0) - ilogb(width);
    for (point *p = points.at; p < points.at + points.n; p++)
        *p = (point){ldexp(p->x, scale), ldexp(p->y, scale), ldexp(p->z, scale)};
}

static inline int points_compare_places(point a, point b) {
    if (a.x != b.x) return a.x < b.x ? -1 : 1;
    if (a.y != b.y) return a.y < b.y ? -1 : 1;
    return (a.z > b.z) - (a.z < b.z);
}

static inline int points_compare_entries(const void *first, const void *second) {
    const point_entry *a = (const point_entry *)first, *b = (const point_entry *)second;
    int order = points_compare_places(a->at, b->at);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

// Sorting brings equal points together.
static inline void points_refuse_twins(point_entry *entries, const char *complaint) {
    qsort(entries, (size_t)points.n, sizeof *entries, points_compare_entries);
    for (int64_t i = 1; i < points.n; i++)
        if (points_compare_places(entries[i - 1].at, entries[i].at) == 0)
            lab_refuse("%s, lines %" PRId64 " and %" PRId64 ": %s", points.path,
                       entries[i - 1].line, entries[i].line, complaint);
}

// Doubles that still differ after this are at least 2^-494 apart, and the square of that is safe.
static inline double points_coarse(double x) { return fabs(x) < 0x1p-441 ? 0 : x; }

static inline void points_read(void) {
    point_entry *entries = point_file_read(points.path, &points.n);
    points_refuse_twins(entries, "two points at one place have infinite energy");
    points.at = LAB_ALLOC(point, points.n);
    for (int64_t i = 0; i < points.n; i++) points.at[i] = entries[i].at;
    points_rescale();
    for (int64_t i = 0; i < points.n; i++) {
        point p = points.at[i];
        entries[i].at = (point){points_coarse(p.x), points_coarse(p.y), points_coarse(p.z)};
    }
    points_refuse_twins(entries, "two points are closer than the limit, 1e-277 of the set's width");
    free(entries);
    lab_say("Read %" PRId64 " point%s.\n", points.n, points.n == 1 ? "" : "s");
}

// The points are shuffled, so that no program gains from their order.
static inline void points_make(void) {
    double (*const shapes[])(point *, int64_t) = {shape_lattice, shape_line, shape_ring,
                                                  shape_cube};
    points.at = LAB_ALLOC(point, points.n);
    points.formula = shapes[points.shape](points.at, points.n);
    for (int64_t i = 1; i < points.n; i++) {
        point *other = &points.at[lab_hash(~(uint64_t)i) % (uint64_t)(i + 1)], kept = *other;
        *other = points.at[i];
        points.at[i] = kept;
    }
}

static inline double points_serial_energy(void) {
    kahan energy = {0, 0};
    for (int64_t i = 0; i < points.n; i++)
        for (int64_t j = i + 1; j < points.n; j++)
            kahan_add(&energy, inverse_distance(points.at[i], points.at[j]));
    return ldexp(energy.sum, points.scale);
}

// Declares --n, --shape and --points. Call it before lab_start.
static inline void points_options(int argc, char **argv) {
    points.n = LAB_CHECKED ? 1500 : 12000;
    for (int i = 1; i < argc; i++)
        if (strncmp(argv[i], "--points", 8) == 0) {  // then neither of the others has a default
            points.n = -1;
            points.shape = POINTS_FILE;
        }
    lab_count("--n", &points.n, POINTS_MAX, "points");
    lab_choice("--shape", &points.shape, "lattice|line|ring|cube", "where they lie");
    lab_text("--points", &points.path, "a file of your own points, with x y z on each line");
}

// Fills in points.at and points.n. Call it after lab_start.
static inline void points_load(void) {
    if (points.path && (lab_given("--n") || lab_given("--shape")))
        lab_refuse("--points brings its own points, so leave out --n and --shape");
    if (points.path)
        points_read();
    else
        points_make();
    if (points.shape >= POINTS_CUBE && points.n <= POINTS_SERIAL_MAX)
        points.serial = points_serial_energy();
}

static inline void points_check(double scaled_energy, double accuracy) {
    double energy = ldexp(scaled_energy, points.scale);
    bool affordable = points.n <= POINTS_SERIAL_MAX;
    if (isinf(energy) && isfinite(scaled_energy))
        lab_refuse("%s: the energy is past the limit of a double, 1.8e308", points.path);
    if (points.shape < POINTS_CUBE) {
        lab_near("energy", energy, points.formula, accuracy * points.formula);
    } else if (points.shape == POINTS_CUBE) {
        lab_near("energy", energy, points.formula, 5 * shape_cube_spread(points.n));
        if (affordable) lab_near("serial", energy, points.serial, accuracy * points.serial);
    } else if (affordable) {
        lab_near("energy", energy, points.serial, accuracy * points.serial);
    } else {
        lab_unchecked("energy", energy, "Above 20,000 points the serial sum would take too long.");
    }
    lab_rate((double)pairs_of(points.n), "Gpair/s");
}

#endif
