// A cooperative launch, whose blocks all run at once and can wait for each other.
#include <cooperative_groups.h>

#include "show.h"

namespace cg = cooperative_groups;

// Each step needs the far end of the step before. Shared memory must outlast the barrier.
__global__ void mix(unsigned *from, unsigned *to, unsigned *digest, int steps) {
    __shared__ unsigned mine[32];
    cg::grid_group grid = cg::this_grid();
    unsigned i = grid.thread_rank(), n = grid.size(), in_block = i % 32;
    from[i] = mine[in_block] = i;
    for (int step = 0; step < steps; step++) {
        grid.sync();
        to[i] = stir(from[n - 1 - i], from[(i + 37) % n]) + mine[31 - in_block];
        unsigned *swap = from;
        from = to, to = swap;
    }
    atomicAdd(digest, from[i]);
}

__global__ void describe(int *out) {
    cg::grid_group grid = cg::this_grid();
    if (grid.thread_rank() != grid.num_threads() - 1) return;
    out[0] = grid.is_valid(), out[1] = grid.size(), out[2] = grid.block_rank();
    out[3] = grid.num_blocks(), out[4] = grid.block_index().y, out[5] = grid.dim_blocks().x;
}

int main() {
    int supported, processors, each, steps = 5, *out = device_zeros<int>(6);
    OK(cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0));
    OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, mix, 32, 0));
    SHOW(supported);
    describe<<<dim3(2, 3), 10>>>(out);
    show("ordinary", out, 6);
    unsigned *a = device_zeros<unsigned>(192), *b = device_zeros<unsigned>(192);
    unsigned *digest = device_zeros<unsigned>(1);
    void *arguments[] = {&a, &b, &digest, &steps}, *just_out[] = {&out};
    OK(cudaLaunchCooperativeKernel((void *)mix, dim3(3, 2), dim3(8, 4), arguments));
    show("digest", digest);

    OK(cudaLaunchCooperativeKernel(describe, dim3(2, 3), 10, just_out, 0, 0));
    show("cooperative", out, 6);
    STATUS(cudaLaunchCooperativeKernel((void *)mix, processors * each + 1, 32, arguments));
}
