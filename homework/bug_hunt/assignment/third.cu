// This program has one fault. STATEMENT.md says what it should do.
#include <stdint.h>

#if THIRD_RINGS
enum { MOST_CELLS = 1024 };

// A block has one ring, and a thread one cell.
__global__ void evolve(const uint32_t *x, int cells, int steps, uint32_t *y) {
    __shared__ uint32_t ring[MOST_CELLS];
    int me = threadIdx.x, left = (me + cells - 1) % cells, right = (me + 1) % cells;
    int64_t place = (int64_t)blockIdx.x * cells + me;

    ring[me] = x[place];
    __syncthreads();
    for (int step = 0; step < steps; step++) {
        uint32_t next = ring[left] + 2 * ring[me] + 3 * ring[right];
#if !STARTER
        __syncthreads();  // the neighbours must have read the old value
#endif
        ring[me] = next;
        __syncthreads();
    }
    y[place] = ring[me];
}

// Each row of d_x is a ring of cells. d_y gets the rings as they are after `steps` steps.
void rings(const uint32_t *d_x, int rows, int cells, int steps, uint32_t *d_y) {
    evolve<<<rows, cells>>>(d_x, cells, steps, d_y);
}
#else
enum { BLOCK = 128 };

// A thread has one value, and compares it with all of them, a tile at a time.
__global__ void count_smaller(const int32_t *x, int64_t n, int32_t *rank) {
    __shared__ int32_t tile[BLOCK];
    int64_t i = (int64_t)blockIdx.x * BLOCK + threadIdx.x;
#if STARTER  // Put nothing after the `if`. A GPU may hang unless the threads that skip it end.
    if (i < n) {
        int32_t mine = x[i], smaller = 0;
        for (int64_t start = 0; start < n; start += BLOCK) {
            int64_t j = start + threadIdx.x;
            tile[threadIdx.x] = j < n ? x[j] : INT32_MAX;
            __syncthreads();
            for (int k = 0; k < BLOCK; k++) smaller += tile[k] < mine;
            __syncthreads();
        }
        rank[i] = smaller;
    }
#else
    // A thread past the end stays: it has a share of each tile to load, and barriers to reach.
    int32_t mine = i < n ? x[i] : 0, smaller = 0;
    for (int64_t start = 0; start < n; start += BLOCK) {
        int64_t j = start + threadIdx.x;
        tile[threadIdx.x] = j < n ? x[j] : INT32_MAX;
        __syncthreads();
        for (int k = 0; k < BLOCK; k++) smaller += tile[k] < mine;
        __syncthreads();
    }
    if (i < n) rank[i] = smaller;
#endif
}

// d_rank[i] is the number of values in d_x that are smaller than d_x[i].
void ranks(const int32_t *d_x, int64_t n, int32_t *d_rank) {
    count_smaller<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(d_x, n, d_rank);
}
#endif
