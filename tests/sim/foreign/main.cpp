// Plain C++ that calls the runtime.
#include <cstdio>
#include <vector>

#include <cuda_runtime.h>

#include "include/saxpy.h"

int main() {
    const int n = 1000;
    std::vector<int> values(n);
    int *on_device;
    cudaMalloc(&on_device, n * sizeof(int));
    fill_and_map(on_device, n, 7);
    cudaMemcpy(values.data(), on_device, n * sizeof(int), cudaMemcpyDeviceToHost);
    std::printf("%ld from %d launches\n", total(values.data(), n), launches_so_far());
    return cudaFree(on_device);
}
