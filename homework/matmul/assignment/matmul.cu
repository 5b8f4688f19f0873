// A tiled matrix product in CUDA. STATEMENT.md says what it computes, and how the matrices lie.
#include <math.h>

#if STARTER
// TODO: your kernel.

// A is m x k, B is k x n and C is m x n. All three are in device memory.
void multiply(const float *a, const float *b, float *c, int m, int k, int n) {
    // TODO: launch the kernel.
}
#else
// A block of SIDE x SIDE threads makes TILE x TILE elements of C, from DEPTH terms at a time.
enum { SIDE = 16, EACH = 4, TILE = SIDE * EACH, DEPTH = 16, THREADS = SIDE * SIDE };

// A tile is indexed by the term, then by the row of A or the column of B. With two spare columns, a
// warp that writes two whole columns of it meets each bank once.
typedef float Tile[DEPTH][TILE + 2];

// Where an element is stored, in an array whose rows hold `width` values and then the padding.
__device__ size_t at(int row, int col, int width) {
#if PADDING_ROUNDED
    int pitch = (width + 3) / 4 * 4;
#else
    int pitch = width + 2;
#endif
    return (size_t)row * pitch + col;
}

// NOTHING is the result of no terms. It also stands in beyond an edge, where it changes no result.
#if ALGEBRA_TIMES
#define NOTHING 0.0f
__device__ float term(float a, float b) { return a * b; }
__device__ float join(float a, float b) { return a + b; }
#else
#define NOTHING INFINITY
__device__ float term(float a, float b) { return a + b; }
__device__ float join(float a, float b) { return fminf(a, b); }
#endif

#if !TRANSPOSED_B
// From an array of k rows of `size`. Neighbouring threads read along a row of it.
__device__ void copy_tile(Tile tile, const float *from, int size, int k, int first, int start) {
    for (int pass = 0; pass < TILE * DEPTH / THREADS; pass++) {
        int place = pass * THREADS + threadIdx.x, l = place / TILE, i = place % TILE;
        bool inside = start + l < k && first + i < size;
        tile[l][i] = inside ? from[at(start + l, first + i, size)] : NOTHING;
    }
}
#endif

#if !TRANSPOSED_A
// From an array of `size` rows of k. Neighbouring threads read along a row, and write a column.
__device__ void turn_tile(Tile tile, const float *from, int size, int k, int first, int start) {
    for (int pass = 0; pass < TILE * DEPTH / THREADS; pass++) {
        int place = pass * THREADS + threadIdx.x, i = place / DEPTH, l = place % DEPTH;
        bool inside = first + i < size && start + l < k;
        tile[l][i] = inside ? from[at(first + i, start + l, k)] : NOTHING;
    }
}
#endif

__global__ void multiply_tiles(const float *a, const float *b, float *c, int m, int k, int n) {
    __shared__ Tile a_tile, b_tile;
    int x = threadIdx.x % SIDE, y = threadIdx.x / SIDE;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;

    float mine[EACH][EACH];
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++) mine[i][j] = NOTHING;

    for (int start = 0; start < k; start += DEPTH) {
#if TRANSPOSED_B
        turn_tile(a_tile, a, m, k, top, start);
#else
        copy_tile(a_tile, a, m, k, top, start);
#endif
#if TRANSPOSED_A
        copy_tile(b_tile, b, n, k, left, start);
#else
        turn_tile(b_tile, b, n, k, left, start);
#endif
        __syncthreads();  // the tiles are complete
        for (int l = 0; l < DEPTH; l++) {
            float from_a[EACH], from_b[EACH];
            for (int i = 0; i < EACH; i++) from_a[i] = a_tile[l][y + SIDE * i];
            for (int j = 0; j < EACH; j++) from_b[j] = b_tile[l][x + SIDE * j];
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    mine[i][j] = join(mine[i][j], term(from_a[i], from_b[j]));
        }
        __syncthreads();  // everyone has used them
    }

    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++) {
            int row = top + y + SIDE * i, col = left + x + SIDE * j;
            if (row >= m || col >= n) continue;
#if RESULT_FRESH
            c[at(row, col, n)] = mine[i][j];
#else
            c[at(row, col, n)] = join(c[at(row, col, n)], mine[i][j]);
#endif
        }
}

// A is m x k, B is k x n and C is m x n. All three are in device memory.
void multiply(const float *a, const float *b, float *c, int m, int k, int n) {
    if (m == 0 || n == 0) return;
    dim3 blocks((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    multiply_tiles<<<blocks, THREADS>>>(a, b, c, m, k, n);
}
#endif
