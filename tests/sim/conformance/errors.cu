// Mistakes that a call refuses. They are reported once, and the device carries on.
#include <initializer_list>

#include "show.h"

__global__ void mark(int *out) { *out = 1; }
__global__ void __launch_bounds__(128) bounded(int *out) { *out = 1; }
__global__ void with_shared(int *out) {
    __shared__ int values[10000];
    values[threadIdx.x] = 1;
    __syncthreads();
    *out = values[*out];
}

// CUDA 12 has a code of its own for a bad shape. CUDA 13 has dropped it.
#define SHAPE(...)                                                                                 \
    mark<<<__VA_ARGS__>>>(device);                                                                 \
    printf("%s is refused with this version's code: %d\n", #__VA_ARGS__,                           \
           cudaGetLastError() ==                                                                   \
               (CUDART_VERSION < 13000 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue))
#define LAUNCH(kernel, ...)                                                                        \
    kernel<<<__VA_ARGS__>>>(device);                                                               \
    printf("%s with %s: %s\n", #kernel, #__VA_ARGS__, cudaGetErrorName(cudaGetLastError()))

int main() {
    int host[4] = {}, *device = device_zeros<int>(4), *other = device_zeros<int>(4), *pinned;
    OK(cudaMallocHost(&pinned, 16));
    SHAPE(0, 1);
    SHAPE(1, 0);
    SHAPE(1, 1025);
    SHAPE(1, dim3(32, 33));
    SHAPE(1, dim3(1, 1, 65));
    SHAPE(dim3(1, 65536), 1);
    SHAPE(dim3(1, 1, 65536), 1);
    SHAPE(1u << 31, 1);
    LAUNCH(mark, 1, 1, (48 << 10) + 1);
    LAUNCH(with_shared, 1, 1, 10000);
    LAUNCH(bounded, 1, 129);
    show("none of them ran", device);
    STATUS(cudaFuncSetAttribute(mark, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));

    // A later success does not clear the last error. Only reading it does.
    STATUS(cudaMemset(device, 0, 4));
    STATUS(cudaDeviceSynchronize());
    STATUS(cudaPeekAtLastError());
    STATUS(cudaGetLastError());
    STATUS(cudaGetLastError());

    STATUS(cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice));
    STATUS(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost));
    STATUS(cudaMemcpy(host, device, 16, cudaMemcpyDeviceToDevice));
    STATUS(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToDevice));
    STATUS(cudaMemcpy(device, other, 16, cudaMemcpyHostToDevice));
    STATUS(cudaMemcpy(device, other, 16, cudaMemcpyDeviceToHost));
    STATUS(cudaMemcpy(pinned, device, 16, cudaMemcpyHostToDevice));
    STATUS(cudaMemcpy(device, host, 16, (cudaMemcpyKind)7));
    STATUS(cudaMemcpy(device + 1, host, 16, cudaMemcpyHostToDevice));
    STATUS(cudaMemcpy(host, device + 1, 16, cudaMemcpyDeviceToHost));
    STATUS(cudaMemcpy(nullptr, host, 16, cudaMemcpyHostToDevice));
    STATUS(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    STATUS(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
    STATUS(cudaMemset(device, 0, 17));
    STATUS(cudaMemset(host, 0, 16));

    void *none;
    STATUS(cudaMalloc(&none, (size_t)1 << 50));
    STATUS(cudaMalloc((void **)nullptr, 4));
    STATUS(cudaFree(nullptr));
    STATUS(cudaFree(host));
    STATUS(cudaFree(other + 1));
    STATUS(cudaFree(pinned));
    STATUS(cudaFreeHost(other));
    STATUS(cudaFree(other));
    STATUS(cudaFree(other));
    STATUS(cudaFreeHost(pinned));
    STATUS(cudaFreeHost(pinned));
    STATUS(cudaHostUnregister(host));
    STATUS(cudaHostGetDevicePointer(&none, host, 0));
    STATUS(cudaGetLastError());

    mark<<<1, 1>>>(device);
    show("the device still works", device);
    for (int code : {0, 1, 2, 9, 12, 13, 21, 101, 400, 600, 700, 710, 716, 719, 720})
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
}
