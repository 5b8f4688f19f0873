// Scenes: the program's own, and the stage on which it sets a model from a file.
#pragma once
#include "obj.h"
#include "render.h"

struct Scene {
    std::vector<Triangle> triangles;
    std::vector<Surface> surfaces;
    std::vector<Material> materials;
    Vec sun = unit({-0.55f, 0.62f, 0.42f});
    float daylight = 1;
};

struct Corner {
    Vec place, normal = {0, 0, 0};  // with no normal, the triangle looks flat
};

// Triangles take the latest material.
static void add_triangle(Scene &scene, Corner a, Corner b, Corner c) {
    Vec edge1 = b.place - a.place, edge2 = c.place - a.place;
    scene.triangles.push_back({a.place, edge1, edge2, (int)scene.triangles.size(), {}});
    scene.surfaces.push_back({unit(cross(unit(edge1), unit(edge2))),
                              {a.normal, b.normal, c.normal},
                              (int)scene.materials.size() - 1});
}

static void add_quad(Scene &scene, Corner a, Corner b, Corner c, Corner d) {
    add_triangle(scene, a, b, c);
    add_triangle(scene, a, c, d);
}

static void add_floor(Scene &scene) {
    scene.materials.push_back({{0.80f, 0.78f, 0.74f}, CHEQUERED, 1});
    add_quad(scene, {{-41, 0, -42}}, {{-41, 0, 42}}, {{41, 0, 42}}, {{41, 0, -42}});
}

// A cube with `cuts` by `cuts` squares on each face, blown up into a ball that rests on the floor.
static void add_ball(Scene &scene, float x, float z, float radius, int cuts, Material material) {
    scene.materials.push_back(material);
    for (int face = 0; face < 6; face++) {
        auto at = [&](int i, int j) -> Corner {
            float sign = face < 3 ? 1 : -1, p[3];
            p[face % 3] = sign;
            p[(face + 1) % 3] = sign * (float)(2 * i - cuts) / cuts;
            p[(face + 2) % 3] = (float)(2 * j - cuts) / cuts;
            Vec normal = unit({p[0], p[1], p[2]});
            return {Vec{x, radius, z} + radius * normal, normal};
        };
        for (int i = 0; i < cuts; i++)
            for (int j = 0; j < cuts; j++)
                add_quad(scene, at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1));
    }
}

// A tube along a (2, 3) torus knot. Its corners lie on one long helix, so any count of quads fits.
static void add_knot(Scene &scene, int quads, Material material) {
    scene.materials.push_back(material);
    int around = (int)fmax(3, sqrt(quads / 10.0)), turns = quads / around;
    auto spine = [](double t) -> Vec {
        double reach = 1.15 + 0.52 * cos(3 * t);
        return {(float)(reach * sin(2 * t)), (float)(1.73 + reach * cos(2 * t)),
                (float)(0.62 * sin(3 * t))};
    };
    std::vector<Corner> helix(quads);
    for (int i = 0; i < quads; i++) {
        double t = 2 * M_PI * i / quads;
        Vec ahead = unit(spine(t + 0.01) - spine(t - 0.01)), side = unit(cross(ahead, {0, 0, 1}));
        Vec normal = cos(turns * t) * side + sin(turns * t) * cross(ahead, side);
        helix[i] = {spine(t) + 0.3f * normal, normal};
    }
    for (int i = 0; i < quads; i++)
        add_quad(scene, helix[i], helix[(i + 1) % quads], helix[(i + around + 1) % quads],
                 helix[(i + around) % quads]);
}

// A golden knot among five balls, which share about half of the triangles.
static Scene own_scene(int64_t triangles) {
    Scene scene;
    int cuts = (int)sqrt((double)triangles / 120);
    add_floor(scene);
    add_ball(scene, -2.35f, 1.9f, 0.95f, cuts, {{0.97f, 0.99f, 1}, GLASS, 1.5f});
    add_ball(scene, 3.1f, -0.9f, 1.2f, cuts, {{0.88f, 0.90f, 0.94f}, METAL, 1});
    add_ball(scene, 1.9f, 2.3f, 0.55f, cuts, {{0.85f, 0.03f, 0.03f}, GLOSSY, 1});
    add_ball(scene, -3.6f, -1.8f, 0.8f, cuts, {{0.02f, 0.22f, 0.80f}, GLOSSY, 1});
    add_ball(scene, 0.1f, 3.0f, 0.36f, cuts, {{0.35f, 0.95f, 0.65f}, GLASS, 1.5f});
    add_knot(scene, (int)(triangles - scene.triangles.size()) / 2, {{1, 0.60f, 0.16f}, METAL, 1});
    return scene;
}

// The model is scaled to fit the view and stood on the floor. That is done in double, as survey and
// CAD files lie millions of units from the origin.
static Scene staged_scene(const obj::Model &model) {
    obj::Point low = model.places[model.faces[0].corner[0].place], high = low;
    for (const obj::Face &face : model.faces)
        for (const obj::Corner &corner : face.corner)
            for (int k = 0; k < 3; k++) {
                low[k] = fmin(low[k], model.places[corner.place][k]);
                high[k] = fmax(high[k], model.places[corner.place][k]);
            }
    double size = fmax(fmax(high[0] - low[0], high[2] - low[2]) / 4.6, (high[1] - low[1]) / 3.6);
    size = fmax(size, 1e-300);
    auto corner_of = [&](obj::Corner corner) -> Corner {
        obj::Point p = model.places[corner.place], n = {0, 0, 0};
        if (corner.normal >= 0) n = model.normals[corner.normal];
        return {{(float)((p[0] - (low[0] + high[0]) / 2) / size),
                 (float)((p[1] - low[1]) / size + 0.002),
                 (float)((p[2] - (low[2] + high[2]) / 2) / size)},
                {(float)n[0], (float)n[1], (float)n[2]}};
    };
    Scene scene;
    for (const obj::Material &m : model.materials)
        scene.materials.push_back({{(float)m.colour[0], (float)m.colour[1], (float)m.colour[2]},
                                   m.opacity < 0.9 ? GLASS
                                   : m.mirror      ? METAL
                                                   : GLOSSY,
                                   m.index > 1 ? (float)m.index : 1.5f});
    for (const obj::Face &face : model.faces) {
        add_triangle(scene, corner_of(face.corner[0]), corner_of(face.corner[1]),
                     corner_of(face.corner[2]));
        scene.surfaces.back().material = face.material;
    }
    add_floor(scene);
    return scene;
}

// The camera circles the scene, and `turn` is the share of the way round.
static Camera orbit(double turn, int width, int height, int depth) {
    double angle = 0.12 + 2 * M_PI * turn;
    Vec eye = {(float)(9.5 * sin(angle)), 3.1f, (float)(9.5 * cos(angle))};
    return look(eye, {0, 1.3f, 0}, 0.56f * fmaxf(1, (float)height / width), width, height, depth);
}
