// Heat flow in CUDA. STATEMENT.md says what it computes.
#include "plate.h"

#if STARTER
// TODO: your kernel.
#else
// A block of WIDE x ROWS threads makes WIDE x HIGH cells: each thread a column of EACH.
enum { WIDE = 32, ROWS = 8, EACH = 8, HIGH = ROWS * EACH, THREADS = WIDE * ROWS };
enum { TILE_WIDE = WIDE + 2 * RADIUS, TILE_HIGH = HIGH + 2 * RADIUS };

__global__ void step_tiles(const float *old, float *next, int width, int height) {
    __shared__ float tile[TILE_HIGH][TILE_WIDE];
    int left = blockIdx.x * WIDE, top = blockIdx.y * HIGH;

    // A tile may hang far over the edge. No result needs what lies over RADIUS beyond it.
#pragma unroll
    for (int first = 0; first < TILE_HIGH * TILE_WIDE; first += THREADS) {
        int place = first + threadIdx.y * WIDE + threadIdx.x;
        int i = place % TILE_WIDE, j = place / TILE_WIDE;
        int x = min(left + i - RADIUS, width + RADIUS - 1);
        int y = min(top + j - RADIUS, height + RADIUS - 1);
        if (j < TILE_HIGH) tile[j][i] = temperature(old, x, y, width, height);
    }
    __syncthreads();

    // Cells above one another share most of their neighbours, so each of those is read only once.
    int i = threadIdx.x, j = threadIdx.y * EACH;
    float sums[EACH] = {}, weights = 0;
#pragma unroll
    for (int dx = -RADIUS; dx <= RADIUS; dx++) {
        float column[EACH + 2 * RADIUS];
        for (int k = 0; k < EACH + 2 * RADIUS; k++) column[k] = tile[j + k][i + RADIUS + dx];
        for (int dy = -RADIUS; dy <= RADIUS; dy++) {
            weights += weight(dx, dy);
            for (int k = 0; k < EACH; k++) sums[k] += weight(dx, dy) * column[k + RADIUS + dy];
        }
    }

    // The sum of w (u' - u) is the sum of w u', less u times the sum of w.
    for (int k = 0; k < EACH; k++) {
        int x = left + i, y = top + j + k;
        float own = tile[j + k + RADIUS][i + RADIUS], flow = sums[k] - weights * own;
        if (x < width && y < height) next[(size_t)y * width + x] = own + flow / 128;
    }
}
#endif

// Leaves the result in u. `spare` is as large as u, and yours to use. Both are in device memory.
void heat_cuda(float *u, float *spare, int width, int height, int steps) {
#if STARTER
    // TODO: launch the kernel once for each step.
#else
    dim3 blocks((width + WIDE - 1) / WIDE, (height + HIGH - 1) / HIGH);
    for (int step = 0; step < steps; step++) {
        float *old = step % 2 ? spare : u, *next = step % 2 ? u : spare;
        step_tiles<<<blocks, dim3(WIDE, ROWS)>>>(old, next, width, height);
    }
    if (steps % 2) cudaMemcpy(u, spare, sizeof(float) * width * height, cudaMemcpyDeviceToDevice);
#endif
}
