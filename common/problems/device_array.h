// Makes and checks arrays on the device, so that a lesson with gigabytes of data starts at once.
// `formula` is a device function that gives element i: formula(i, arguments...).
#ifndef PROBLEMS_DEVICE_ARRAY_H
#define PROBLEMS_DEVICE_ARRAY_H

#include "../lab.h"

#include <initializer_list>
#include <type_traits>

template <class T> static void device_poison(T *array, int64_t n) {
    CUDA_CHECK(cudaMemset(array, LAB_POISON, n * sizeof(T)));
}

// cudaMalloc, and poison. Release it with cudaFree.
template <class T> static T *device_array(int64_t n) {
    T *array;
    CUDA_CHECK(cudaMalloc(&array, (n > 0 ? n : 1) * sizeof(T)));
    device_poison(array, n);
    return array;
}

template <class T> static T device_read(const T *element) {
    T value;
    CUDA_CHECK(cudaMemcpy(&value, element, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

static inline unsigned device_array_blocks(int64_t n) {
    return n < (1 << 24) ? lab_blocks(n, 1024) : 1 << 14;
}

template <auto formula, class T, class... Arguments>
__global__ void device_fill_kernel(T *array, int64_t n, Arguments... arguments) {
    int64_t stride = (int64_t)gridDim.x * blockDim.x;
    for (int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        array[i] = formula(i, arguments...);
}

template <auto formula, class T, class... Arguments>
static void device_fill(T *array, int64_t n, Arguments... arguments) {
    device_fill_kernel<formula><<<device_array_blocks(n), 256>>>(array, n, arguments...);
    CUDA_CHECK(cudaGetLastError());
}

template <auto formula, class T, class... Arguments>
__global__ void device_compare_kernel(const T *array, int64_t n, double relative,
                                      unsigned long long *right, Arguments... arguments) {
    int64_t stride = (int64_t)gridDim.x * blockDim.x;
    unsigned long long mine = 0;
    for (int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        double expected = formula(i, arguments...);
        mine += fabs(array[i] - expected) <= relative * fabs(expected);  // false for a NaN
    }
    if (mine) atomicAdd(right, mine);
}

// How many elements miss the formula by more than a relative tolerance. The kernel counts those
// that are right, so a check that never ran cannot pass.
template <auto formula, class T, class... Arguments>
static int64_t device_count_far(const T *array, int64_t n, double relative,
                                Arguments... arguments) {
    static_assert(sizeof(T) <= 4 || std::is_same_v<T, double>, "a double must hold any element");
    unsigned long long *right = device_array<unsigned long long>(1);
    CUDA_CHECK(cudaMemset(right, 0, sizeof *right));
    device_compare_kernel<formula>
        <<<device_array_blocks(n), 256>>>(array, n, relative, right, arguments...);
    CUDA_CHECK(cudaGetLastError());
    int64_t wrong = n - (int64_t)device_read(right);
    CUDA_CHECK(cudaFree(right));
    return wrong;
}

template <auto formula, class T, class... Arguments>
static int64_t device_count_wrong(const T *array, int64_t n, Arguments... arguments) {
    return device_count_far<formula>(array, n, 0, arguments...);
}

#endif
