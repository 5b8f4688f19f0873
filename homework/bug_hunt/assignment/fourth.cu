// This program has one fault. STATEMENT.md says what it should do.
#include <stdint.h>

#if FOURTH_SHRINK
enum { SIDE = 16 };

__host__ __device__ int pieces(int length, int piece) { return (length + piece - 1) / piece; }

// A thread has one pixel of the small picture.
__global__ void add_squares(const int32_t *picture, int rows, int columns, int32_t *small) {
    int row = blockIdx.y * SIDE + threadIdx.y, column = blockIdx.x * SIDE + threadIdx.x;
    int small_rows = pieces(rows, 2), small_columns = pieces(columns, 2);
    if (row >= small_rows || column >= small_columns) return;

    int top = 2 * row, left = 2 * column;
#if STARTER
    int bottom = min(top + 1, rows), right = min(left + 1, columns - 1);
#else
    int bottom = min(top + 1, rows - 1), right = min(left + 1, columns - 1);
#endif
    int32_t sum = 0;
    for (int64_t r = top; r <= bottom; r++)
        for (int64_t c = left; c <= right; c++) sum += picture[r * columns + c];
    small[(int64_t)row * small_columns + column] = sum;
}

// Each pixel of d_small is the sum of a square of 2 by 2, or of as much as the picture has of it.
void shrink(const int32_t *d_picture, int rows, int columns, int32_t *d_small) {
    dim3 block(SIDE, SIDE), grid(pieces(columns, 2 * SIDE), pieces(rows, 2 * SIDE));
    add_squares<<<grid, block>>>(d_picture, rows, columns, d_small);
}
#else
enum { BLOCK = 128 };

// A thread has one column.
__global__ void add_columns(const int32_t *picture, int rows, int columns, int64_t *sums) {
    int column = blockIdx.x * BLOCK + threadIdx.x;
    if (column >= columns) return;
    int64_t sum = 0;
    for (int64_t row = 0; row < rows; row++) sum += picture[row * columns + column];
    sums[column] = sum;
}

// The column whose pixels have the largest sum. Of several that tie, it is the first.
int brightest(const int32_t *d_picture, int rows, int columns) {
    size_t bytes = columns * sizeof(int64_t);
    int64_t *sums = nullptr, *d_sums = nullptr;
    cudaStream_t stream;
    cudaMallocHost(&sums, bytes);
    cudaMalloc(&d_sums, bytes);
    cudaStreamCreate(&stream);

    int blocks = (columns + BLOCK - 1) / BLOCK;
    add_columns<<<blocks, BLOCK, 0, stream>>>(d_picture, rows, columns, d_sums);
#if STARTER
    cudaStreamSynchronize(stream);
    cudaMemcpyAsync(sums, d_sums, bytes, cudaMemcpyDeviceToHost, stream);
#else
    cudaMemcpyAsync(sums, d_sums, bytes, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);  // the copy waits for the kernel, and the host for the copy
#endif

    int best = 0;
    for (int column = 1; column < columns; column++)
        if (sums[column] > sums[best]) best = column;

    cudaStreamDestroy(stream);
    cudaFree(d_sums);
    cudaFreeHost(sums);
    return best;
}
#endif
