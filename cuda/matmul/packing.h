// An asynchronous copy is fast only when it moves 16 aligned bytes, and it cannot transpose. So the
// last rungs first put both inputs into the form that they want: k rows, each a multiple of four
// floats long. That is n^2 work beside the product's n^3, and those rungs are timed with it.
#pragma once
#include "product.h"

struct Panel {
    const float *data;
    int pitch;  // floats from one row to the next
};

struct Packed : Product {
    Panel a_panel, b_panel;
};

// Rows of whole cache lines.
inline int padded(int floats) { return (floats + 31) / 32 * 32; }

// Through a shared tile, as in the `transpose` lesson.
__global__ void transpose_a(Product p, float *to, int pitch) {
    __shared__ float tile[32][33];
    int top = blockIdx.x * 32, left = blockIdx.y * 32, x = threadIdx.x;
    for (int y = 0; y < 32; y += 4)
        tile[y + threadIdx.y][x] = element(p.a, p.m, p.k, top + y + threadIdx.y, left + x);
    __syncthreads();
    for (int y = threadIdx.y; y < 32 && left + y < p.k; y += 4)
        to[(int64_t)(left + y) * pitch + top + x] = tile[x][y];
}

__global__ void pad_b(Product p, float *to, int pitch) {
    for (int col = 4 * threadIdx.x; col < pitch; col += 4 * blockDim.x)
        store_four(to, p.k, pitch, blockIdx.x, col, load_four(p.b, p.k, p.n, blockIdx.x, col));
}

inline size_t packing_bytes(const Product &p) {
    return sizeof(float) * p.k * ((size_t)padded(p.m) + (p.n % 4 ? padded(p.n) : 0));
}

inline Packed pack(Product p, float *spare) {
    Packed packed = {p, {spare, padded(p.m)}, {p.b, p.n}};
    if (p.k == 0) return packed;
    transpose_a<<<dim3(lab_blocks(p.m, 32), lab_blocks(p.k, 32)), dim3(32, 4)>>>(p, spare,
                                                                                 padded(p.m));
    if (p.n % 4 == 0) return packed;  // B will do as it is
    float *b = spare + (int64_t)p.k * padded(p.m);
    pad_b<<<p.k, 256>>>(p, b, padded(p.n));
    packed.b_panel = {b, padded(p.n)};
    return packed;
}
