// One source for two processors. The physics is written for a single cell, and each<rule>(...)
// applies it to every cell of a grid: in a kernel on the GPU, or in an OpenMP loop on the CPU.
#pragma once

enum Processor { CPU, GPU };
enum Cells { RED, BLACK, ALL };  // as on a chessboard

struct Grid {
    Processor processor;
    int width, height;  // at most 2^15 each, so an int can number the cells
};

// A cell's place, and the indices of itself and its neighbours. Row 0 is at the bottom. Beyond a
// wall stands the cell's mirror image, which is the cell itself. So there is no border of ghost
// cells to keep up to date, and no corner for two walls to race over.
struct Cell {
    int x, y, i, left, right, down, up;
};

__host__ __device__ inline Cell cell_at(Grid grid, int x, int y) {
    int w = grid.width, i = y * w + x;
    int down = y > 0 ? i - w : i, up = y < grid.height - 1 ? i + w : i;
    return {x, y, i, i - (x > 0), i + (x < w - 1), down, up};
}

template <auto rule, Cells cells, typename... Arguments>
__global__ void each_on_gpu(Grid grid, Arguments... arguments) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (cells != ALL) x = 2 * x + (y + cells) % 2;
    if (x < grid.width && y < grid.height) rule(cell_at(grid, x, y), arguments...);
}

// The two ends of a row are taken apart, which leaves a loop plain enough for vector lanes.
template <auto rule, Cells cells, typename... Arguments>
static void each_in_row(Grid grid, int y, Arguments... arguments) {
    const int stride = cells == ALL ? 1 : 2, last = grid.width - 1;
    const int first = cells == ALL ? 0 : (y + cells) % 2;
    const Cell start = cell_at(grid, 0, y);
    if (first == 0) rule(start, arguments...);
#pragma omp simd
    for (int x = first ? first : stride; x < last; x += stride) {
        int i = start.i + x;
        rule(Cell{x, y, i, i - 1, i + 1, start.down + x, start.up + x}, arguments...);
    }
    if (last > 0 && (last - first) % stride == 0) rule(cell_at(grid, last, y), arguments...);
}

template <auto rule, Cells cells = ALL, typename... Arguments>
static void each(Grid grid, Arguments... arguments) {
    if (grid.processor == GPU) {
        int across = cells == ALL ? grid.width : (grid.width + 1) / 2;
        dim3 block(32, 8), blocks(lab_blocks(across, block.x), lab_blocks(grid.height, block.y));
        each_on_gpu<rule, cells><<<blocks, block>>>(grid, arguments...);
    } else {
#pragma omp parallel for if (grid.width * grid.height > 8192)
        for (int y = 0; y < grid.height; y++) each_in_row<rule, cells>(grid, y, arguments...);
    }
}

// A field holds one value for each cell, in the memory of the grid's processor.
static size_t cells_of(Grid grid) { return (size_t)grid.width * grid.height; }

static void fill_field(Grid grid, float *field, int byte) {
    if (grid.processor == GPU)
        CUDA_CHECK(cudaMemsetAsync(field, byte, cells_of(grid) * sizeof(float)));
    else
        memset(field, byte, cells_of(grid) * sizeof(float));
}

template <typename T = float> static T *new_field(Grid grid) {
    if (grid.processor == CPU) return LAB_ALLOC(T, cells_of(grid));
    T *field;
    CUDA_CHECK(cudaMalloc(&field, cells_of(grid) * sizeof(T)));
    return field;
}

static void free_field(Grid grid, void *field) {
    if (grid.processor == GPU)
        CUDA_CHECK(cudaFree(field));
    else
        free(field);
}

template <typename T> static void copy_field(Grid grid, T *to, const T *from, cudaMemcpyKind way) {
    if (grid.processor == GPU)
        CUDA_CHECK(cudaMemcpy(to, from, cells_of(grid) * sizeof(T), way));
    else
        memcpy(to, from, cells_of(grid) * sizeof(T));
}
