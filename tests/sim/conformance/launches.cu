// Launches of every shape, and every way to name a kernel and pass it arguments.
// Flags: --extended-lambda
#include "show.h"

// Each thread adds a digest of its position, so every thread must run exactly once.
__global__ void positions(unsigned *out) {
    unsigned digest = 1;
    const uint3 parts[] = {threadIdx, blockIdx, blockDim, gridDim};
    for (uint3 part : parts) digest = stir(stir(stir(digest, part.x), part.y), part.z);
    atomicAdd(&out[0], 1);
    atomicAdd(&out[1], digest);
}

static void shape(dim3 grid, dim3 block) {
    unsigned *out = device_zeros<unsigned>(2);
    positions<<<grid, block>>>(out);
    printf("%ux%ux%u of %ux%ux%u ", grid.x, grid.y, grid.z, block.x, block.y, block.z);
    show("threads and digest", out, 2);
    OK(cudaFree(out));
}

template <class T, int FACTOR> __global__ void scaled(T *out, T x) { *out = FACTOR * x; }
template <class T> __global__ void deduced(int *out, T x) { *out = (int)sizeof x; }
__global__ void overloaded(int *out, int) { *out = 1; }
__global__ void overloaded(int *out, float) { *out = 2; }
__global__ void with_default(int *out, int x = 7) { *out = x; }
template <class... T> __global__ void variadic(int *out, T... x) { *out = (x + ...); }
extern "C" __global__ void __launch_bounds__(64, 2) bounded(int *__restrict__ out) { *out = 64; }
namespace inner {
static __global__ void named(int *out) { *out = warpSize; }
}  // namespace inner

struct Table {
    int values[100];
};
// Each thread has its own copy of the arguments.
__global__ void by_value(int *out, Table table, int x) {
    x += threadIdx.x;
    table.values[99] += x;
    out[threadIdx.x] = table.values[99];
}

__device__ __noinline__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__host__ __device__ __forceinline__ int twice(int n) { return 2 * n; }
struct Shape {
    __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
    __device__ int corners() const override { return 4; }
};
__global__ void language(int *out) {
    Square square;
    const Shape &any = square;
    int (*const functions[])(int) = {fibonacci, twice};
    int *heap = (int *)malloc(4 * sizeof(int)), *object = new int(5);
    memset(heap, 1, 4 * sizeof(int));
    out[0] = functions[opaque(0)](12) + functions[opaque(1)](500);
    out[1] = any.corners() + *object;
    memcpy(&out[2], &heap[3], sizeof(int));
    free(heap);
    delete object;
}

template <class Function> __global__ void apply(int *out, Function f) {
    out[threadIdx.x] = f(threadIdx.x);
}

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

int main() {
    shape(1, 1);
    shape(7, 33);
    shape(3, 1024);
    shape(70001, 2);
    shape(dim3(3, 5), dim3(7, 9));
    shape(dim3(2, 3, 4), dim3(5, 3, 7));
    shape(dim3(1, 65535), dim3(1, 1, 2));

    int *out = device_zeros<int>(16);
    scaled<int, 3><<<1, 1>>>(out, 5);
    deduced<<<1, 1>>>(out + 1, 1.0);
    overloaded<<<1, 1>>>(out + 2, 0);
    overloaded<<<1, 1>>>(out + 3, 0.0f);
    with_default<<<1, 1>>>(out + 4);
    variadic<<<1, 1>>>(out + 5, 1, 'a', 300L);
    bounded<<<(4 >> 2), (1 << 0), 0, 0>>>(out + 6);
    inner::named<<<dim3{1, 1, 1}, 1>>>(out + 7);
    LAUNCH(with_default, out + 8, 8);
    void (*kernels[])(int *, int) = {overloaded, with_default};
    kernels[1]<<<1, 1>>>(out + 9, 9);
    (*kernels[0])<<<1, 1>>>(out + 10, 0);
    if (out == nullptr)
        with_default<<<1, 1>>>(out + 11, -1);
    else
        with_default<<<1, 1>>>(out + 11, 11);
    int *twelfth = out + 12, twelve = 12;
    void *arguments[] = {&twelfth, &twelve};
    OK(cudaLaunchKernel((const void *)with_default, 1, 1, arguments, 0, 0));
    twelve = -1;  // too late: a launch copies its arguments
    show("ways to launch", out, 13);

    Table table = {};
    table.values[99] = 1000;
    by_value<<<1, 4>>>(out, table, 10);
    table.values[99] = 0;
    show("by value", out, 4);

    language<<<1, 1>>>(out);
    show("calls and the heap", out, 3);

    int offset = 40;
    apply<<<1, 4>>>(out, [=] __device__(int i) { return offset + i * i; });
    show("lambda", out, 4);
    printf("<<<in a string>>> __shared__ __global__\n");
}
