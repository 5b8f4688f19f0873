// Two proofs. Rays through the real scene show that the search finds the right triangle. Small
// experiments in a dark room show that the light then obeys the laws of optics.
#pragma once
#include "renderer.h"

// A ray against a triangle in double, with a bound on what float may make of it. A ray that passes
// closer to an edge than that bound may count as a hit or as a miss.
struct Crossing {
    bool possible, certain;
    double distance, error;
};

inline Crossing cross_exactly(const Triangle &t, const Ray &ray) {
    auto volume = [](const double *a, const double *b, const double *c) {
        return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]);
    };
    auto size = [](const double *a) { return fabs(a[0]) + fabs(a[1]) + fabs(a[2]); };
    const double a[3] = {t.edge1.x, t.edge1.y, t.edge1.z}, b[3] = {t.edge2.x, t.edge2.y, t.edge2.z};
    const double d[3] = {ray.direction.x, ray.direction.y, ray.direction.z};
    const double s[3] = {(double)t.corner.x - ray.origin.x, (double)t.corner.y - ray.origin.y,
                         (double)t.corner.z - ray.origin.z};
    // Each volume is a sum of products with at most 8 roundings.
    double scale = 1 / volume(a, b, d), noise = 8 * 0x1p-24 * fabs(scale);
    if (!(noise * size(a) * size(b) < 0.1)) return {true, false, 0, INFINITY};  // it runs alongside
    double u = -volume(s, b, d) * scale, v = -volume(a, s, d) * scale;
    double inset = u < v ? u : v, slack = 2 * noise * (size(s) + size(a)) * (size(a) + size(b));
    if (1 - u - v < inset) inset = 1 - u - v;
    if (inset < -slack) return {false, false, 0, 0};
    double distance = volume(a, b, s) * scale;
    double error = noise * size(a) * size(b) * (size(s) + 2 * fabs(distance));
    return {distance > -error, inset > slack && distance > error, distance, error};
}

// Rays from the camera, rays aimed at triangles from inside the scene, and rays along an axis,
// where the box test divides by zero. For each, how far off the nearest certain hit is at most.
struct Probes {
    std::vector<Ray> rays;
    std::vector<double> nearest;
};

static Probes make_probes(const Scene &scene, const Camera &camera) {
    int n = scene.triangles.size() > 1000000 ? 60 : 360;
    Probes probes = {std::vector<Ray>(n), std::vector<double>(n, INFINITY)};
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) {
        auto random = [&](int k) { return (float)lab_uniform(8 * i + k); };
        const Triangle &t = scene.triangles[lab_hash(8 * i) % scene.triangles.size()];
        Vec target = t.corner + 0.3f * t.edge1 + 0.4f * t.edge2;
        Vec from = {8 * random(1) - 4, 4 * random(2), 8 * random(3) - 4};
        float sign = i % 2 ? 1 : -1;
        Vec axis = {i % 9 == 2 ? sign : 0, i % 9 == 5 ? sign : 0, i % 9 == 8 ? sign : 0};
        Ray &ray = probes.rays[i];
        ray = i % 3 == 0
                  ? camera_ray(camera, random(4) * camera.width, random(5) * camera.height, 0)
              : i % 3 == 1 ? Ray{from, unit(target - from)}
                           : Ray{target - 3 * random(6) * axis, axis};
        for (const Triangle &other : scene.triangles) {
            Crossing c = cross_exactly(other, ray);
            if (c.certain) probes.nearest[i] = fmin(probes.nearest[i], c.distance + c.error);
        }
    }
    return probes;
}

// A hit must be possible, at the distance given, and have no certain hit in front of it.
static void check_hits(const Scene &scene, const Probes &probes, const std::vector<Hit> &hits) {
    int64_t wrong = 0, tests = 0;
    for (size_t i = 0; i < hits.size(); i++) {
        const Hit &hit = hits[i];
        tests += hit.tests;
        if (hit.number < 0 || hit.number >= (int)scene.triangles.size()) {
            wrong += hit.number != -1 || probes.nearest[i] < INFINITY;
            continue;
        }
        Crossing c = cross_exactly(scene.triangles[hit.number], probes.rays[i]);
        wrong += !c.possible || !lab_within(hit.distance, c.distance, c.error) ||
                 (i % 4 != 3 && hit.distance > probes.nearest[i]);
    }
    lab_equal("wrong_hits", wrong, 0);
    lab_figure("tests_per_ray", (double)tests / (double)hits.size());
}

// A level sheet from x = left to right. `facing` is 1 if its outside is up, and -1 if down.
static void add_sheet(Scene &scene, float left, float right, float y, float facing, Material m) {
    scene.materials.push_back(m);
    add_quad(scene, {{left, y, -facing}}, {{left, y, 2 * facing}}, {{right, y, 2 * facing}},
             {{right, y, -facing}});
}

// The experiments stand side by side along x. Most end on a lamp only 0.004 wide, which a ray hits
// only if it has been bent by just the right angle.
static Scene dark_room() {
    Scene room;
    room.daylight = 0;
    room.sun = {0.6f, 0.8f, 0};
    const Material glass = {{1, 1, 1}, GLASS, 1.5f}, lamp = {{1, 1, 1}, GLOWING, 1};
    auto add_lamp = [&](double x, float y) { add_sheet(room, x - 0.002, x + 0.002, y, 1, lamp); };
    add_sheet(room, 0, 10, 0, 1, glass);  // a slab 1 thick
    add_sheet(room, 0, 10, -1, -1, glass);
    add_lamp(3 - 0.32914231 * sqrt(2), -2);  // at 45 degrees it shifts a ray sideways by 0.329
    add_lamp(5 + tan(41 * M_PI / 180), -0.5f);
    add_lamp(8 + tan(42 * M_PI / 180), -0.5f);
    add_sheet(room, 11, 13, 0, 1, {{0.5f, 0.5f, 0.5f}, METAL, 1});
    add_lamp(13, 1);
    add_sheet(room, 14, 18, 0, 1, {{0.5f, 0.5f, 0.5f}, MATT, 1});
    add_sheet(room, 18.4f, 18.6f, 2, 1, {{0, 0, 0}, MATT, 1});  // its shadow falls on x = 17
    room.materials.push_back(lamp);  // and a lamp with one corner in the view of a camera
    add_triangle(room, {{-10 + 0.25f, 0.15f, -1}}, {{-5, 0.15f, -1}}, {{-10 + 0.25f, 5, -1}});
    return room;
}

template <typename Tree> static void check_optics(bool on_gpu) {
    Renderer<Tree> room(dark_room(), on_gpu);
    // A camera with no width of view is a light meter. One step of a byte is at most 2 / 255.
    auto measure = [&](const char *name, Vec from, double degrees, int depth, double expected) {
        Vec ahead = {(float)sin(degrees * M_PI / 180), (float)-cos(degrees * M_PI / 180), 0};
        double byte = room.picture(look(from, from + ahead, 0, 1, 1, depth))[0].x;
        lab_near(name, byte * byte / (255 * 255), expected, 2.0 / 255);
    };
    // Fresnel gives 0.05024 at 45 degrees from outside, and 0.37975 at 41 degrees from inside.
    measure("through_glass", {0, 1, 0}, 45, 2, (1 - 0.05024) * (1 - 0.05024));
    measure("too_deep", {0, 1, 0}, 45, 1, 0);
    measure("below_critical", {5, -0.5f, 0}, 41, 1, 0.37975);
    measure("above_critical", {8, -0.5f, 0}, 42, 1, 1);
    measure("mirror", {11, 1, 0}, 45, 1, 0.5);
    measure("sunlit", {14, 1, 0}, 45, 1, 0.5 * 0.8);
    measure("shadow", {16, 1, 0}, 45, 1, 0);

    // Pixels are 0.2 wide. The lamp covers 3/4 of column 6, and 1/4 of row 2 counted from the top.
    std::vector<uchar4> view = room.picture(look({-10, 0, 0}, {-10, 0, -1}, 1.2f, 10, 6, 0));
    int64_t wrong = 0;
    for (int i = 0; i < 60; i++) {
        int x = i % 10, y = i / 10;
        double share = (x > 6 ? 1 : x == 6 ? 0.75 : 0) * (y < 2 ? 1 : y == 2 ? 0.25 : 0);
        if (x != 6 || y != 2) wrong += !lab_within(view[i].x, 255 * sqrt(share), 1);
    }
    lab_equal("wrong_coverage", wrong, 0);
}
