// Device properties and occupancy. What differs between GPUs is shown only as a relation.
#include "show.h"

__global__ void tiny(int *out) { *out = 1; }
__global__ void with_shared(int *out) {
    __shared__ int values[5000];
    values[threadIdx.x] = 1;
    __syncthreads();
    *out = values[*out];
}
__global__ void ticks(int *out) {
    long long start = clock64();
    while (clock64() - start < 1000) continue;
    *out = 1;
}

static int attribute(cudaDeviceAttr which) {
    int value;
    OK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

static int resident(void kernel(int *), int threads, size_t shared) {
    int blocks;
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared));
    return blocks;
}

int main() {
    cudaDeviceProp p;
    OK(cudaGetDeviceProperties(&p, 0));
    SHOW(p.warpSize), SHOW(p.maxThreadsPerBlock), SHOW(p.sharedMemPerBlock), SHOW(p.regsPerBlock);
    SHOW(p.totalConstMem), SHOW(p.unifiedAddressing), SHOW(p.managedMemory);
    SHOW(p.canMapHostMemory), SHOW(p.concurrentKernels), SHOW(p.textureAlignment);
    show("largest block", p.maxThreadsDim, 3), show("largest grid", p.maxGridSize, 3);
    SHOW(strlen(p.name) > 0 && p.major >= 7 && p.l2CacheSize > 0 && p.memoryBusWidth > 0);
    SHOW(p.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
    SHOW(p.minor == attribute(cudaDevAttrComputeCapabilityMinor));
    SHOW((int)p.sharedMemPerBlockOptin == attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    SHOW(attribute(cudaDevAttrMaxGridDimY)), SHOW(attribute(cudaDevAttrClockRate) > 0);

    int threads = p.maxThreadsPerMultiProcessor, most = p.maxBlocksPerMultiProcessor;
    size_t shared = p.sharedMemPerMultiprocessor, reserved = p.reservedSharedMemPerBlock;
    SHOW(resident(tiny, 256, 0) == threads / 256);
    SHOW(resident(tiny, 257, 0) == threads / 288);
    SHOW(resident(tiny, 32, 0) == most);
    SHOW(resident(tiny, 32, 30 << 10) == (int)(shared / ((30 << 10) + reserved)));
    SHOW(resident(with_shared, 32, 0) == (int)(shared / (20096 + reserved)));
    SHOW(resident(tiny, 32, 1 << 20));
    int grid, block;
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, tiny));
    SHOW(grid * block == p.multiProcessorCount * threads);
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, tiny, 0, 128));
    SHOW(block);

    cudaFuncAttributes function;
    OK(cudaFuncGetAttributes(&function, with_shared));
    SHOW(function.sharedSizeBytes), SHOW(function.maxThreadsPerBlock), SHOW(function.numRegs > 0);
    STATUS(cudaFuncSetCacheConfig(tiny, cudaFuncCachePreferShared));

    size_t free_bytes, total, heap;
    OK(cudaMemGetInfo(&free_bytes, &total));
    SHOW(free_bytes > 0 && free_bytes <= total && total == p.totalGlobalMem);
    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    OK(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
    SHOW(heap);
    int version;
    OK(cudaRuntimeGetVersion(&version));
    SHOW(version / 1000 == CUDART_VERSION / 1000 && version >= 12000);

    int *out = device_zeros<int>(1);
    ticks<<<1, 1>>>(out);
    show("the clock runs", out);
}
