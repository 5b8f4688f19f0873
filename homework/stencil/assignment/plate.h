// The physics, for the CPU and the GPU alike. STATEMENT.md describes it.
#include <stddef.h>

// Marks a function that both the CPU and the GPU may call.
#ifdef __cplusplus
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

#if RADIUS_TWO
enum { RADIUS = 2 };
#else
enum { RADIUS = 3 };
#endif

// How well heat flows between a cell and the one dx columns to its right and dy rows below it.
HOST_DEVICE static inline float weight(int dx, int dy) {
#if STARTER
    return 0;  // TODO
#elif GRAIN_ACROSS
    return dy == 0 ? 4 : 1;
#elif GRAIN_DOWN
    return dx == 0 ? 4 : 1;
#elif GRAIN_FALLING
    return dx == dy ? 4 : 1;
#else
    return dx == -dy ? 4 : 1;
#endif
}

#if !STARTER && !EDGE_COLD
// The row or column of the plate that stands in for number i.
HOST_DEVICE static inline int inside(int i, int size) {
#if EDGE_WRAPPED
    return i < 0 ? i + size : i >= size ? i - size : i;
#else
    return i < 0 ? -1 - i : i >= size ? 2 * size - 1 - i : i;
#endif
}
#endif

// The temperature at (x, y), which may lie up to RADIUS cells outside the plate.
HOST_DEVICE static inline float temperature(const float *u, int x, int y, int width, int height) {
#if STARTER
    return 0;  // TODO
#elif EDGE_COLD
    return x < 0 || x >= width || y < 0 || y >= height ? 0 : u[(size_t)y * width + x];
#else
    return u[(size_t)inside(y, height) * width + inside(x, width)];
#endif
}
