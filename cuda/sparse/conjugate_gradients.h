// Solves A x = b for a symmetric, positive definite A, by conjugate gradients.
//
// The method never looks inside A: it needs only products with it, dot products, and sums of
// vectors. The vectors stay on the device. Two numbers come to the host in each iteration.
#pragma once
#include "csr.h"

__global__ void add_products(const double *u, const double *v, int n, double *total) {
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += u[i] * v[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

static double dot(const double *u, const double *v, int n, double *total) {
    CUDA_CHECK(cudaMemsetAsync(total, 0, sizeof(double)));
    add_products<<<lab_blocks(n, 16 * 256), 256>>>(u, v, n, total);
    return device_read(total);
}

__global__ void combine(double alpha, const double *u, double beta, double *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = alpha * u[i] + beta * v[i];
}

// Stops when the residual b - A x is `reduction` times as long as b, and returns the iterations.
// `work` has room for three vectors and one number.
static int conjugate_gradients(Csr a, const double *b, double *x, double reduction, double *work) {
    int n = a.rows, iterations = 0;
    unsigned blocks = lab_blocks(n, 256);
    double *residual = work, *direction = residual + n, *product = direction + n;
    double *total = product + n;
    CUDA_CHECK(cudaMemset(x, 0, n * sizeof(double)));
    CUDA_CHECK(cudaMemcpy(residual, b, n * sizeof(double), cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaMemcpy(direction, b, n * sizeof(double), cudaMemcpyDeviceToDevice));
    double square = dot(residual, residual, n, total), goal = reduction * reduction * square;
    for (; square > goal && iterations < 2 * n; iterations++) {  // without rounding, n would do
        by_thread(a, direction, product);
        double step = square / dot(direction, product, n, total);  // the best along this direction
        combine<<<blocks, 256>>>(step, direction, 1, x, n);
        combine<<<blocks, 256>>>(-step, product, 1, residual, n);
        double before = square;
        square = dot(residual, residual, n, total);
        combine<<<blocks, 256>>>(1, residual, square / before, direction, n);  // the next direction
    }
    return iterations;
}
