// Cuts a polygon into triangles. A fan from one corner would do only for convex ones.
#pragma once
#include <array>
#include <cmath>
#include <vector>

namespace obj {

typedef std::array<double, 3> Point;

// The polygon as seen along the axis that it faces most, from the side where it runs anticlockwise.
inline std::vector<std::array<double, 2>> flattened(const std::vector<Point> &corners) {
    Point normal = {0, 0, 0}, origin = corners[0];
    for (size_t i = 1; i + 1 < corners.size(); i++)
        for (int k = 0, u = 1, v = 2; k < 3; k++, u = v, v = k - 1)
            normal[k] += (corners[i][u] - origin[u]) * (corners[i + 1][v] - origin[v]) -
                         (corners[i][v] - origin[v]) * (corners[i + 1][u] - origin[u]);
    int axis = 0;
    for (int k = 1; k < 3; k++)
        if (fabs(normal[k]) > fabs(normal[axis])) axis = k;
    std::vector<std::array<double, 2>> flat(corners.size());
    for (size_t i = 0; i < corners.size(); i++)
        flat[i] = {corners[i][(axis + 1) % 3],
                   corners[i][(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)};
    return flat;
}

// Ear clipping: an ear is a corner that turns left and has no dent of the outline inside it. A
// polygon that crosses itself may have none. It still gives n - 2 triangles, in bounded time.
inline std::vector<std::array<int, 3>> triangulate(const std::vector<Point> &corners) {
    const int n = (int)corners.size();
    const auto p = flattened(corners);
    auto turn = [&](int a, int b, int c) {
        return (p[b][0] - p[a][0]) * (p[c][1] - p[a][1]) -
               (p[b][1] - p[a][1]) * (p[c][0] - p[a][0]);
    };
    std::vector<int> before(n), after(n), dents;
    for (int i = 0; i < n; i++) {
        before[i] = (i + n - 1) % n, after[i] = (i + 1) % n;
        if (turn(before[i], i, after[i]) <= 0) dents.push_back(i);
    }
    auto is_ear = [&](int a, int b, int c) {
        if (turn(a, b, c) <= 0) return p[a] == p[b] || p[b] == p[c];
        for (int d : dents)
            if (after[d] >= 0 && p[d] != p[a] && p[d] != p[b] && p[d] != p[c] &&
                turn(a, b, d) >= 0 && turn(b, c, d) >= 0 && turn(c, a, d) >= 0)
                return false;
        return true;
    };

    // Cutting an ear changes only its two neighbours, so no other corner is looked at again.
    std::vector<int> waiting;
    for (int i = n; i > 0; i--) waiting.push_back(i % n);
    std::vector<std::array<int, 3>> triangles;
    for (int b = 0; (int)triangles.size() < n - 2;) {
        if (!waiting.empty()) {
            int next = waiting.back();
            waiting.pop_back();
            if (after[next] < 0 || !is_ear(before[next], next, after[next])) continue;
            b = next;
        }
        int a = before[b], c = after[b];
        triangles.push_back({a, b, c});
        after[a] = c, before[c] = a, after[b] = -1;
        waiting.insert(waiting.end(), {a, c});
        b = c;
    }
    return triangles;
}

}  // namespace obj
