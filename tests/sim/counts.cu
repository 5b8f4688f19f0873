// Kernels whose memory traffic Nsight Compute has measured. counts.expected holds its figures, and
// `python3 tests/sim/nsight.py` takes them anew on a GPU.
#include <stdio.h>

#if __has_include(<sim_counts.h>)
#include <sim_counts.h>
#endif

enum { N = 4096, SIDE = 64, TILE = 32 };

__global__ void strided_copy(const float *in, float *out, int stride, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i * stride + offset];
}

template <class T> __global__ void copy(const T *in, T *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

__global__ void naive_transpose(const float *in, float *out) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += 8) out[x * SIDE + y + j] = in[(y + j) * SIDE + x];
}

template <int PADDING> __global__ void tiled_transpose(const float *in, float *out) {
    __shared__ float tile[TILE][TILE + PADDING];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += 8) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * SIDE + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x, y = blockIdx.x * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += 8) out[(y + j) * SIDE + x] = tile[threadIdx.x][threadIdx.y + j];
}

// Lane i reads element i * stride of shared memory.
template <class T> __global__ void banks(T *out, int stride) {
    __shared__ T values[1024];
    T mine = out[threadIdx.x];
    for (int i = 0; i < 1024; i += 32) values[i + threadIdx.x] = mine;
    __syncthreads();
    out[threadIdx.x] = values[threadIdx.x * stride];
}

// In each round another quarter of the lanes stores, so the rounds are separate requests.
__global__ void divergent_rounds(float *out, int rounds) {
    for (int round = 0; round < rounds; round++)
        if ((int)threadIdx.x % 4 == round % 4) out[round * 32 + threadIdx.x] = round;
}

// On a GPU this prints only the name, and the figures come from the profiler.
static void report(const char *name) {
    cudaDeviceSynchronize();
    printf("%s", name);
#ifdef SIM_COUNTS_H
    simCounts c;
    simTakeCounts(&c);
    const uint64_t figures[] = {c.global_load_requests,
                                c.global_load_sectors,
                                c.global_requests - c.global_load_requests,
                                c.global_sectors - c.global_load_sectors,
                                c.shared_requests,
                                c.shared_wavefronts};
    for (uint64_t figure : figures) printf(" %llu", (unsigned long long)figure);
#endif
    printf("\n");
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 32 * N * sizeof(float));
    cudaMalloc(&out, 4 * N * sizeof(float));
    cudaMemset(in, 0, 32 * N * sizeof(float));
    cudaMemset(out, 0, 4 * N * sizeof(float));
    dim3 tiles(SIDE / TILE, SIDE / TILE), threads(TILE, 8);

    strided_copy<<<N / 256, 256>>>(in, out, 0, 0), report("stride_0");
    strided_copy<<<N / 256, 256>>>(in, out, 1, 0), report("stride_1");
    strided_copy<<<N / 256, 256>>>(in, out, 1, 1), report("stride_1_offset_1");
    strided_copy<<<N / 256, 256>>>(in, out, 2, 0), report("stride_2");
    strided_copy<<<N / 256, 256>>>(in, out, 3, 0), report("stride_3");
    strided_copy<<<N / 256, 256>>>(in, out, 8, 0), report("stride_8");
    strided_copy<<<N / 256, 256>>>(in, out, 32, 0), report("stride_32");
    copy<<<N / 256, 256>>>((char *)in, (char *)out), report("copy_char");
    copy<<<N / 256, 256>>>((double *)in, (double *)out), report("copy_double");
    copy<<<N / 256, 256>>>((float3 *)in, (float3 *)out), report("copy_float3");
    copy<<<N / 256, 256>>>((float4 *)in, (float4 *)out), report("copy_float4");
    naive_transpose<<<tiles, threads>>>(in, out), report("transpose_naive");
    tiled_transpose<0><<<tiles, threads>>>(in, out), report("transpose_tiled");
    tiled_transpose<1><<<tiles, threads>>>(in, out), report("transpose_padded");
    banks<<<1, 32>>>(out, 0), report("banks_broadcast");
    banks<<<1, 32>>>(out, 2), report("banks_stride_2");
    banks<<<1, 32>>>((double *)out, 1), report("banks_double");
    banks<<<1, 32>>>((float4 *)out, 2), report("banks_float4_stride_2");
    divergent_rounds<<<1, 32>>>(out, 8), report("divergent_rounds");
}
