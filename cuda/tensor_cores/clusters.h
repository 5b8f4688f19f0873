// Rung 7: the same kernel, in clusters of two blocks. A cluster's blocks run at the same time on
// neighbouring SMs, and can reach each other's shared memory. Ours need the same columns of B, so
// each fetches half of them and the TMA delivers to both. A stage is then empty only when the
// consumers of both blocks have said so.
//
// Removes: a third of the traffic from L2. That is worth a few per cent at the largest sizes, and
//          nothing where L2 was keeping up.
// Remains: the last wave of tiles, and power: a card this busy lowers its clock.
#pragma once
#include "persistent.h"

inline void clusters(Product p) {
    constexpr int BYTES = sizeof(PersistentShared<2>);
    allow_shared(persistent_kernel<2>, BYTES);
    cudaLaunchAttribute pairs = {};
    pairs.id = cudaLaunchAttributeClusterDimension;
    pairs.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t launch = {2, THREADS, BYTES, nullptr, &pairs, 1};

    static int room;  // how many clusters can run at once
    if (!room) CUDA_CHECK(cudaOccupancyMaxActiveClusters(&room, persistent_kernel<2>, &launch));
    int tiles = (int)tile_count(p, 2 * HEIGHT, WIDTH);
    launch.gridDim = 2 * min(tiles, room);
    CUDA_CHECK(cudaLaunchKernelEx(&launch, persistent_kernel<2>, p, tiles, Maps(p), output_map(p)));
}
