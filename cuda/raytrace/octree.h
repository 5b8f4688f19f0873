// An octree with skip links: a tree that is walked with no recursion and no stack.
//
// The nodes lie in the order of a depth-first walk, so a node's first child comes straight after
// it. Each also knows where its subtree ends. A ray that enters the box goes on to the next node,
// and one that misses it skips. The price is a fixed order: a ray may search the far side first.
#pragma once
#include "geometry.h"

#include <algorithm>
#include <vector>

struct Octree {
    struct alignas(16) Node {
        Box box;
        int skip;
        int first, count;  // a leaf's triangles; other nodes have none
    };

    enum { LEAF_SIZE = 8, MAX_DEPTH = 24 };

    // A triangle goes to the octant that holds its centre, and only there. It may stick out, so
    // a node's box is fitted to its triangles and is not the octant itself.
    static void add_node(std::vector<Node> &nodes, Triangle *all, int first, int end, int depth) {
        Box box = EMPTY_BOX, centres = EMPTY_BOX;
        for (int i = first; i < end; i++) {
            Box own = box_of(all[i]);
            box = merged(box, own);
            centres = merged(centres, {centre_of(own), centre_of(own)});
        }
        bool leaf = end - first <= LEAF_SIZE || depth == MAX_DEPTH;
        size_t self = nodes.size();
        nodes.push_back({box, 0, first, leaf ? end - first : 0});
        if (!leaf) {
            int edge[9] = {first, 0, 0, 0, 0, 0, 0, 0, end};  // halve along x, then y, then z
            for (int axis = 0, span = 8; axis < 3; axis++, span /= 2) {
                auto is_low = [&](const Triangle &t) {
                    return along(centre_of(box_of(t)), axis) < along(centre_of(centres), axis);
                };
                for (int k = 0; k < 8; k += span)
                    edge[k + span / 2] =
                        std::partition(all + edge[k], all + edge[k + span], is_low) - all;
            }
            for (int k = 0; k < 8; k++)
                if (edge[k] < edge[k + 1]) add_node(nodes, all, edge[k], edge[k + 1], depth + 1);
        }
        nodes[self].skip = (int)nodes.size();
    }

    static std::vector<Node> build(std::vector<Triangle> &triangles) {
        std::vector<Node> nodes;
        add_node(nodes, triangles.data(), 0, (int)triangles.size(), 0);
        return nodes;
    }

    static BOTH Hit find(const Node *nodes, const Triangle *triangles, const Ray &ray, bool any) {
        Hit hit = {FAR, 0, 0, -1, 0};
        Slabs slabs = slabs_of(ray);
        for (int at = 0, end = nodes->skip; at < end && !(any && hit.number >= 0);) {
            const Node node = nodes[at];
            bool entered = entry(node.box, slabs, hit.distance) < FAR;
            for (int i = 0; entered && i < node.count; i++)
                try_triangle(triangles[node.first + i], ray, hit);
            at = entered ? at + 1 : node.skip;
        }
        return hit;
    }
};
