// Vectors, rays, triangles and boxes, and where a ray meets the last two.
#pragma once

struct Vec {
    float x, y, z;
};

#define BOTH __host__ __device__ inline  // nearly all of this program runs on either processor

BOTH Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
BOTH Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
BOTH Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
BOTH Vec operator*(float s, Vec a) { return {s * a.x, s * a.y, s * a.z}; }
BOTH float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
BOTH Vec cross(Vec a, Vec b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
BOTH Vec unit(Vec a) { return 1 / sqrtf(dot(a, a) + 1e-36f) * a; }
BOTH float along(Vec a, int axis) { return axis == 0 ? a.x : axis == 1 ? a.y : a.z; }

// Each processor has one instruction for these, and its compiler finds it from a different text.
#ifdef __CUDA_ARCH__
BOTH float lesser(float a, float b) { return fminf(a, b); }
BOTH float greater(float a, float b) { return fmaxf(a, b); }
#else
BOTH float lesser(float a, float b) { return a < b ? a : b; }
BOTH float greater(float a, float b) { return a > b ? a : b; }
#endif
BOTH Vec lesser(Vec a, Vec b) { return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)}; }
BOTH Vec greater(Vec a, Vec b) { return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)}; }

struct Ray {
    Vec origin, direction;
};

// One corner and the two edges that leave it, anticlockwise as seen from outside. It is padded to
// three loads of 16 bytes. A tree reorders the triangles, so each keeps its number.
struct alignas(16) Triangle {
    Vec corner, edge1, edge2;
    int number, padding[2];
};

constexpr float FAR = 1e30f;

// The nearest hit so far, at origin + distance * direction = corner + u * edge1 + v * edge2.
struct Hit {
    float distance, u, v;
    int number;  // -1 until a triangle is hit
    int tests;   // how many were tried
};

// Möller and Trumbore's test solves that equation by Cramer's rule. A tie goes to the lower number,
// so the order of the tests does not matter.
BOTH void try_triangle(const Triangle t, const Ray &ray, Hit &hit) {
    Vec p = cross(ray.direction, t.edge2), s = ray.origin - t.corner, q = cross(s, t.edge1);
    float scale = 1 / dot(t.edge1, p);  // infinite for a parallel ray, which then fails below
    float u = dot(s, p) * scale, v = dot(ray.direction, q) * scale,
          distance = dot(t.edge2, q) * scale;
    bool nearer = distance < hit.distance || (distance == hit.distance && t.number < hit.number);
    if (u >= 0 && v >= 0 && u + v <= 1 && distance > 0 && nearer)
        hit = {distance, u, v, t.number, hit.tests};
    hit.tests++;
}

struct Box {
    Vec low, high;
};

constexpr Box EMPTY_BOX = {{FAR, FAR, FAR}, {-FAR, -FAR, -FAR}};

inline Box merged(Box a, Box b) { return {lesser(a.low, b.low), greater(a.high, b.high)}; }
inline Vec centre_of(Box box) { return 0.5f * (box.low + box.high); }

// A little too large, so that rounding cannot make a ray miss the box and hit the triangle.
inline Box box_of(const Triangle &t) {
    Vec a = t.corner, b = a + t.edge1, c = a + t.edge2, margin = {1e-4f, 1e-4f, 1e-4f};
    return {lesser(a, lesser(b, c)) - margin, greater(a, greater(b, c)) + margin};
}

// A ray made ready for many boxes: it reaches the plane at x after x * scale.x + offset.x.
struct Slabs {
    Vec scale, offset;
};

BOTH Slabs slabs_of(const Ray &ray) {
    Vec d = ray.direction;
    Vec scale = {1 / (fabsf(d.x) > 1e-20f ? d.x : 1e-20f), 1 / (fabsf(d.y) > 1e-20f ? d.y : 1e-20f),
                 1 / (fabsf(d.z) > 1e-20f ? d.z : 1e-20f)};
    return {scale, -1 * ray.origin * scale};
}

// A box is where three slabs overlap. Gives the distance at which the ray is first inside all
// three, or FAR if that does not happen before `limit`.
BOTH float entry(const Box &box, const Slabs &slabs, float limit) {
    Vec a = box.low * slabs.scale + slabs.offset, b = box.high * slabs.scale + slabs.offset;
    Vec in = lesser(a, b), out = greater(a, b);
    float first = greater(greater(in.x, in.y), greater(in.z, 0));
    return first <= lesser(lesser(out.x, out.y), lesser(out.z, limit)) ? first : FAR;
}
