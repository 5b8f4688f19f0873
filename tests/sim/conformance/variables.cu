// __device__, __constant__ and __managed__ variables.
#include "show.h"

__device__ int counter = 5, table[4] = {1, 2, 3, 4};
static __device__ double zero_at_first;
__constant__ float weights[4];
__device__ __constant__ int2 preset = {30, 40};
__managed__ int managed = 9;
__device__ __managed__ int managed_table[3];

__global__ void use(float *out) {
    out[threadIdx.x] = weights[threadIdx.x] * table[threadIdx.x] + preset.y + zero_at_first;
    atomicAdd(&counter, 1);
    if (threadIdx.x < 3) managed_table[threadIdx.x] += managed;
}

__global__ void negate(int *values) { values[threadIdx.x] *= -1; }

__global__ void count_launches(int *out) {
    static int launches;
    *out = ++launches;
}

int main() {
    const float first[] = {0.5f, 1.5f, 2.5f, 3.5f}, last = 100;
    OK(cudaMemcpyToSymbol(weights, first, sizeof first));
    OK(cudaMemcpyToSymbol(weights, &last, sizeof last, 3 * sizeof(float)));
    managed_table[1] = 100;
    managed++;
    float *out = device_zeros<float>(4);
    use<<<1, 4>>>(out);
    show("constant times device", out, 4);
    printf("managed: %d %d %d\n", managed_table[0], managed_table[1], managed_table[2]);

    int value;
    OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    SHOW(value);
    OK(cudaMemcpyFromSymbolAsync(&value, table, sizeof value, 8, cudaMemcpyDeviceToHost, 0));
    finish();
    SHOW(value);

    int *address;
    size_t size;
    OK(cudaGetSymbolAddress((void **)&address, table));
    OK(cudaGetSymbolSize(&size, table));
    SHOW(size);
    negate<<<1, 4>>>(address);
    show("through its address", address, 4);

    // A copy to a symbol takes its turn in the stream, after the kernel before it.
    use<<<1, 4>>>(out);
    OK(cudaMemcpyToSymbolAsync(weights, first, sizeof(float), 12, cudaMemcpyHostToDevice, 0));
    show("before the new weight", out, 4);

    for (int i = 0; i < 3; i++) count_launches<<<1, 1>>>(address);
    show("static in a kernel", address);

    STATUS(cudaMemcpyToSymbol(weights, first, sizeof first, 4));
    STATUS(cudaMemcpyFromSymbol(&value, counter, 4, 4));
    STATUS(cudaMemcpyToSymbol(value, first, 4));
    STATUS(cudaMemcpyToSymbol(weights, first, 4, 0, cudaMemcpyDeviceToHost));
}
