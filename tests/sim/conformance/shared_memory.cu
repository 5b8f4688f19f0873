// Static and dynamic shared memory, and the barriers of a block.
#include "show.h"

__global__ void reverse(int *out) {
    __shared__ int values[40], offset;
    if (threadIdx.x == 0) offset = 100 * blockIdx.x;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[40 * blockIdx.x + threadIdx.x] = offset + values[39 - threadIdx.x];
}

// All dynamic arrays start at the same address, whatever their names and types.
extern __shared__ unsigned char bytes[];
__global__ void aliases(int *out) {
    extern __shared__ __align__(16) int words[];
    __shared__ int apart;
    words[threadIdx.x] = 0x01020304 + threadIdx.x;
    if (threadIdx.x == 0) apart = 77;
    __syncthreads();
    out[threadIdx.x] = bytes[4 * (3 - threadIdx.x)] + apart;
}

template <class T> __device__ T block_sum(T value) {
    static __shared__ T sums[1024];
    sums[threadIdx.x] = value;
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
    return sums[0];
}
__global__ void sums(double *out) {
    int whole = block_sum<int>(threadIdx.x);
    double real = block_sum(0.25 * blockIdx.x);
    if (threadIdx.x == 5) out[blockIdx.x] = whole + real;
}

__global__ void transpose(int *out) {
    __shared__ short tile[3][5];
    tile[threadIdx.y][threadIdx.x] = (short)(10 * threadIdx.y + threadIdx.x);
    __syncthreads();
    int i = threadIdx.y * 5 + threadIdx.x;
    out[i] = tile[i % 3][i / 3];
}

__global__ void counting_barriers(int *out) {
    int count = __syncthreads_count(threadIdx.x % 3 == 0);
    int all = __syncthreads_and(threadIdx.x < 100), most = __syncthreads_and(threadIdx.x < 99);
    int one = __syncthreads_or(threadIdx.x == 70), none = __syncthreads_or(0);
    if (threadIdx.x != 42) return;
    out[0] = count, out[1] = !!all, out[2] = !!most, out[3] = !!one, out[4] = !!none;
}

// A barrier does not wait for threads that have ended.
__global__ void early_return(int *out) {
    __shared__ int values[50];
    if (threadIdx.x >= 50) return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) *out = values[49];
}

__global__ void last_word(int *out, int n) {
    extern __shared__ int words[];
    for (int i = threadIdx.x; i < n; i += blockDim.x) words[i] = i;
    __syncthreads();
    if (threadIdx.x == 0) *out = words[n - 1];
}

int main() {
    int *out = device_zeros<int>(80);
    reverse<<<2, 40>>>(out);
    show("static", out, 80);
    aliases<<<1, 4, 16>>>(out);
    show("dynamic", out, 4);
    double *reals = device_zeros<double>(3);
    sums<<<3, 1024>>>(reals);
    show("in a template", reals, 3);
    transpose<<<1, dim3(5, 3)>>>(out);
    show("two dimensions", out, 15);
    counting_barriers<<<1, 100>>>(out);
    show("count, and, and, or, or", out, 5);
    early_return<<<1, 128>>>(out);
    show("early return", out);
    last_word<<<1, 64, 48 << 10>>>(out, 12 << 10);
    show("48 KiB", out);
    OK(cudaFuncSetAttribute(last_word, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
    last_word<<<1, 64, 64 << 10>>>(out, 16 << 10);
    show("64 KiB, on request", out);
}
