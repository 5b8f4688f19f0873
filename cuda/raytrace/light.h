// What a ray sees: Whitted's model of shadows, mirrors and glass, on top of any of the three rungs.
#pragma once
#include "geometry.h"

enum Finish { MATT, CHEQUERED, GLOSSY, METAL, GLASS, GLOWING };

struct Material {
    Vec colour;
    Finish finish;
    float index;  // of refraction
};

// What only shading needs of a triangle is kept apart, out of the way of the search.
struct alignas(16) Surface {
    Vec face, normal[3];  // the true normal, and those at the corners, which make it look curved
    int material;
};

template <typename Tree> struct World {
    const typename Tree::Node *nodes;
    const Triangle *triangles;
    const Surface *surfaces;
    const Material *materials;
    Vec sun;         // the direction towards it
    float daylight;  // 1 for a sky, and 0 for darkness all round
};

enum { MAX_BOUNCES = 8 };
constexpr float LIFT =
    3e-4f;  // a new ray starts so far off its surface, or it would hit that again

BOTH Vec mix(Vec a, Vec b, float share) { return a + share * (b - a); }

BOTH Vec sky(Vec direction) {
    float up = greater(direction.y, 0), glow = (1 - up) * (1 - up);
    return mix({0.20f, 0.34f, 0.66f}, {1.0f, 0.80f, 0.62f}, glow * glow);
}

// Fresnel's equations: the share of light that is reflected, from the cosines on either side.
BOTH float reflectance(float ratio, float cos_in, float cos_out) {
    float s = (ratio * cos_in - cos_out) / (ratio * cos_in + cos_out);
    float p = (cos_in - ratio * cos_out) / (cos_in + ratio * cos_out);
    return (s * s + p * p) / 2;
}

// A ray that is still to be followed, and how much of what it sees will reach the eye.
struct Path {
    Ray ray;
    Vec weight;
    int bounces;
};

// The light that leaves a hit point by itself, and the one or two rays that carry on from it.
struct Scatter {
    Vec glow, if_sunlit, point;
    Path reflected, refracted;
};

template <typename Tree> BOTH Scatter scatter(const World<Tree> &world, Path path, Hit hit) {
    const Surface surface = world.surfaces[hit.number];
    const Material material = world.materials[surface.material];
    Vec d = path.ray.direction, point = path.ray.origin + hit.distance * d, black = {0, 0, 0};
    bool entering = dot(d, surface.face) < 0;
    Vec face = (entering ? 1 : -1) * surface.face;
    Vec normal = unit((1 - hit.u - hit.v) * surface.normal[0] + hit.u * surface.normal[1] +
                      hit.v * surface.normal[2]);
    if (dot(normal, face) < 0) normal = -1 * normal;
    if (!(dot(normal, d) < 0)) normal = face;
    float cos_in = -dot(d, normal), grazing = (1 - cos_in) * (1 - cos_in);
    Vec bounce = d + 2 * cos_in * normal, colour = material.colour;
    Scatter out = {black, black, point + LIFT * face, {}, {}};
    out.reflected = {{out.point, bounce}, black, path.bounces + 1};
    out.refracted = {{point - LIFT * face, d}, black, path.bounces + 1};

    if (material.finish == GLOWING) {
        out.glow = colour;
    } else if (material.finish == METAL) {
        out.reflected.weight = colour;
    } else if (material.finish == GLASS) {
        // Snell's law. Where it has no solution, all the light is reflected.
        float ratio = entering ? 1 / material.index : material.index;
        float cos_out2 = 1 - ratio * ratio * (1 - cos_in * cos_in),
              cos_out = sqrtf(greater(cos_out2, 0));
        float share = cos_out2 > 0 ? reflectance(ratio, cos_in, cos_out) : 1;
        out.reflected.weight = {share, share, share};
        out.refracted.weight = (1 - share) * colour;
        out.refracted.ray.direction = ratio * d + (ratio * cos_in - cos_out) * normal;
    } else {
        bool dark_square = ((int)floorf(point.x) + (int)floorf(point.z)) % 2 != 0;
        if (material.finish == CHEQUERED && dark_square) colour = 0.12f * colour;
        float share = material.finish == MATT ? 0 : 0.07f + 0.6f * grazing * grazing * (1 - cos_in);
        out.reflected.weight = {share, share, share};
        out.glow = world.daylight * (0.7f + 0.3f * normal.y) * Vec{0.20f, 0.24f, 0.34f} * colour;
        out.if_sunlit = (1 - share) * greater(dot(normal, world.sun), 0) * colour;
    }
    float gleam = greater(dot(bounce, world.sun), 0);
    for (int k = 0; k < 7; k++) gleam *= gleam;
    if (material.finish != MATT && entering && gleam > 1e-3f)
        out.if_sunlit = out.if_sunlit + 1.5f * world.daylight * gleam * Vec{1, 0.9f, 0.7f};

    float haze =
        world.daylight * lesser(dot(point, point) * (1.f / 1600), 1);  // hides the floor's end
    Vec weight = (1 - haze) * path.weight;
    out.glow = weight * out.glow + haze * path.weight * sky(d);
    out.if_sunlit = weight * out.if_sunlit;
    out.reflected.weight = weight * out.reflected.weight;
    out.refracted.weight = weight * out.refracted.weight;
    return out;
}

BOTH bool visible(Vec light) { return light.x + light.y + light.z > 0.01f; }

// The textbook's version calls itself. Here one loop follows a ray, and glass, which makes two out
// of one, puts the second aside for later.
template <typename Tree> BOTH Vec trace(const World<Tree> &world, Ray ray, int depth) {
    Path path = {ray, {1, 1, 1}, 0}, later[MAX_BOUNCES];
    Vec light = {0, 0, 0};
    for (int waiting = 0;;) {
        Hit hit = Tree::find(world.nodes, world.triangles, path.ray, false);
        if (hit.number < 0) {
            light = light + world.daylight * path.weight * sky(path.ray.direction);
            path.weight = {0, 0, 0};
        } else {
            Scatter out = scatter(world, path, hit);
            light = light + out.glow;
            if (path.bounces < depth && visible(out.refracted.weight))
                later[waiting++] = out.refracted;
            path = out.reflected;
            if (visible(10 * out.if_sunlit) &&
                Tree::find(world.nodes, world.triangles, {out.point, world.sun}, true).number < 0)
                light = light + out.if_sunlit;
        }
        if (path.bounces <= depth && visible(path.weight)) continue;
        if (waiting == 0) return light;
        path = later[--waiting];
    }
}
