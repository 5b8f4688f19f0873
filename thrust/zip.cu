// Zip iterators: several arrays that look like one array of tuples.
//
// thrust::transform takes at most two inputs. A zip iterator bundles any number, and copies
// nothing. So data can lie as a structure of arrays, in which neighbouring threads read
// neighbouring words, while the code still sees one whole item at a time.
//
// Expect: u = (p, q, r) and v = (q - r + 1, r - p + 2, p - q + 3) give u.v = p + 2q + 3r.
// Try:    make both dot products use x alone. Which layout still reads y and z from memory?
// Build:  nvcc -O2 -arch=native zip.cu
#include "../common/lab.h"
#include "inspect.h"

#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>

using Vector = thrust::device_vector<float>;
using Triple = thrust::tuple<float, float, float>;

struct Vec3 {  // for an array of structures: x y z x y z ...
    float x, y, z;
};

struct Columns {  // a structure of arrays: x x ... y y ... z z ...
    Vector x, y, z;
    auto begin() const {
        return thrust::make_zip_iterator(thrust::make_tuple(x.begin(), y.begin(), z.begin()));
    }
    auto end() const { return begin() + (int64_t)x.size(); }
};

struct MultiplyAdd {
    __host__ __device__ float operator()(Triple t) const {
        return thrust::get<0>(t) + thrust::get<1>(t) * thrust::get<2>(t);
    }
};

struct DotOfStructs {
    __host__ __device__ float operator()(Vec3 u, Vec3 v) const {
        return u.x * v.x + u.y * v.y + u.z * v.z;
    }
};

struct DotOfTuples {
    __host__ __device__ float operator()(Triple u, Triple v) const {
        using thrust::get;
        return get<0>(u) * get<0>(v) + get<1>(u) * get<1>(v) + get<2>(u) * get<2>(v);
    }
};

// Small whole numbers, so that every result is exact in a float.
static Vec3 u_at(int64_t i) { return {(float)(i % 251), (float)(i % 257), (float)(i % 263)}; }
static Vec3 v_at(int64_t i) {
    Vec3 u = u_at(i);
    return {u.y - u.z + 1, u.z - u.x + 2, u.x - u.y + 3};
}
static int64_t dot_at(int64_t i) { return i % 251 + 2 * (i % 257) + 3 * (i % 263); }

static Columns columns_of(int64_t n, Vec3 at(int64_t)) {
    return {vector_of<float>(n, [=](int64_t i) { return at(i).x; }),
            vector_of<float>(n, [=](int64_t i) { return at(i).y; }),
            vector_of<float>(n, [=](int64_t i) { return at(i).z; })};
}

int main(int argc, char **argv) try {
    int64_t n = lab_size(1 << 24, 1 << 21);
    lab_count("--n", &n, (int64_t)1 << 34, "vectors of three numbers");
    lab_start("thrust/zip", argc, argv);

    if (lab_row("three_inputs", LAB_STEP)) {
        Columns u = columns_of(n, u_at);
        Vector out(n, NAN);
        while (lab_repeat()) thrust::transform(u.begin(), u.end(), out.begin(), MultiplyAdd());
        check_vector(out, n, [](int64_t i) { return i % 251 + (i % 257) * (i % 263); });
        lab_rate(16.0 * (double)n, "GB/s");
    }
    if (lab_row("dot_structs", LAB_STEP)) {
        thrust::device_vector<Vec3> u = vector_of<Vec3>(n, u_at), v = vector_of<Vec3>(n, v_at);
        Vector out(n, NAN);
        while (lab_repeat())
            thrust::transform(u.begin(), u.end(), v.begin(), out.begin(), DotOfStructs());
        check_vector(out, n, dot_at);
        lab_rate(28.0 * (double)n, "GB/s");
    }
    if (lab_row("dot_zipped", LAB_STEP)) {
        Columns u = columns_of(n, u_at), v = columns_of(n, v_at);
        Vector out(n, NAN);
        while (lab_repeat())
            thrust::transform(u.begin(), u.end(), v.begin(), out.begin(), DotOfTuples());
        check_vector(out, n, dot_at);
        lab_rate(28.0 * (double)n, "GB/s");
    }
    return lab_finish(
        "A dot product uses every field, so both layouts move the same bytes. Separate "
        "arrays pay off when a pass needs only some of them.");
} catch (const std::exception &error) {
    lab_fail("%s:%d: %s", __FILE__, __LINE__, error.what());
}
