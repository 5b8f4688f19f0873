// How the conformance programs print. Nothing that they print depends on which GPU runs them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cuda_runtime.h>

#define OK(call) must_succeed(call, __LINE__)
static inline void must_succeed(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    printf("line %d: %s\n", line, cudaGetErrorName(error));
    exit(1);
}

// The text of an expression, and its value: an error code, a whole number, or bits.
#define STATUS(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))
#define SHOW(...) printf("%s: %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
#define BITS(...) printf("%s: %#llx\n", #__VA_ARGS__, (unsigned long long)(__VA_ARGS__))

static inline void finish() {
    OK(cudaGetLastError());
    OK(cudaDeviceSynchronize());
}

template <class T> T *device_zeros(size_t n) {
    T *values;
    OK(cudaMalloc(&values, n * sizeof(T)));
    OK(cudaMemset(values, 0, n * sizeof(T)));
    return values;
}

// Prints n numbers from any kind of memory, once all kernels have ended.
template <class T> void show(const char *name, const T *values, int n = 1) {
    finish();
    T *copy = (T *)malloc(n * sizeof(T));
    OK(cudaMemcpy(copy, values, n * sizeof(T), cudaMemcpyDefault));
    printf("%s:", name);
    for (int i = 0; i < n; i++) printf(" %.12g", (double)copy[i]);
    printf("\n");
    free(copy);
}

// A NaN has no agreed sign, so none is printed.
__host__ __device__ inline void show_real(double x, bool exactly) {
    if (x != x)
        printf(" nan");
    else
        printf(exactly ? " %a" : " %.4g", x);
}

// A value that the compiler cannot see, so that the hardware does the arithmetic.
template <class T> __device__ T opaque(T x) {
    volatile T hidden = x;
    return hidden;
}

// Stirs a value into a digest, where there are too many to print.
__host__ __device__ inline unsigned stir(unsigned digest, unsigned value) {
    digest = (digest ^ value) * 0x9e3779b1u;
    return digest ^ digest >> 15;
}
