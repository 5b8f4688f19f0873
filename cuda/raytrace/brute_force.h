// The first rung: every ray tries every triangle.
//
// All three rungs have this shape. `build` arranges the triangles on the host, and `find` gives a
// ray's nearest hit. With `any`, a tree stops at its first: a shadow does not care what casts it.
#pragma once
#include "geometry.h"

#include <vector>

struct BruteForce {
    struct Node {
        int count;
    };

    static std::vector<Node> build(std::vector<Triangle> &triangles) {
        return {{(int)triangles.size()}};
    }

    static BOTH Hit find(const Node *nodes, const Triangle *triangles, const Ray &ray, bool) {
        Hit hit = {FAR, 0, 0, -1, 0};
        for (int i = 0; i < nodes->count; i++) try_triangle(triangles[i], ray, hit);
        return hit;
    }
};
