#include <cuda.h>
#include <device_launch_parameters.h>

#include "saxpy.h"

extern __constant__ int intercept;
__device__ int line(int x);
static __device__ int launches;

static __global__ void each(int *values, int n, bool first) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = first ? i : line(values[i]);
    if (i == 0) launches++;
}

void fill_and_map(int *on_device, int n, int value) {
    cudaMemcpyToSymbol(intercept, &value, sizeof value);
    each<<<(n + 127) / 128, 128>>>(on_device, n, true);
    each<<<(n + 127) / 128, 128>>>(on_device, n, false);
}

int launches_so_far() {
    int count = 0;
    cudaMemcpyFromSymbol(&count, launches, sizeof count);
    return count;
}
