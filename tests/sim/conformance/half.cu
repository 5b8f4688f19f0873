// Half precision and bfloat16. The digests cover every 16-bit value, or many thousands of pairs.
// Needs: sm_80
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "show.h"

__device__ unsigned bits(__half x) { return __hisnan(x) ? 1 << 16 : __half_as_ushort(x); }
__device__ unsigned bits(nv_bfloat16 x) { return __hisnan(x) ? 1 << 16 : __bfloat16_as_ushort(x); }
__device__ unsigned bits(float x) { return x != x ? 1 : __float_as_uint(x); }
__device__ unsigned bits(int x) { return x; }

// clang-format off
// Formulas of the 16-bit numbers a, b and c, and the float f.
#define ARITHMETIC(X)                                                                              \
    X(a + b) X(a - b) X(a * b) X(__hfma(a, b, c)) X(__hmin(a, b)) X(__hmax(a, b)) X(__habs(a))      \
    X(__hneg(a)) X((float)a) X(hfloor(a)) X(hrint(a)) X(__hisinf(a))                               \
    X((a < b) + 2 * (a != b) + 4 * __hne(a, b) + 8 * __hgeu(a, b))
#define HALF(X)                                                                                    \
    ARITHMETIC(X) X(a / b) X(__hadd_sat(a, b)) X(__float2half(f)) X(__float2half_rz(f))            \
    X(__float2half_ru(f)) X(__float2half_rd(f)) X(__half2int_rn(a)) X(__half2short_rd(a))          \
    X(__int2half_rz(i * 3 - 90000))
#define BFLOAT(X)                                                                                  \
    ARITHMETIC(X) X(__float2bfloat16(f)) X(__float2bfloat16_rz(f)) X(__float2bfloat16_ru(f))       \
    X(__float2bfloat16_rd(f)) X(__bfloat162int_rz(a))
// clang-format on
#define DIGEST(...) atomicAdd(digests++, stir(stir(1, i), bits(__VA_ARGS__)));
#define PRINT(...) show(#__VA_ARGS__, digests++);

__global__ void every_half(unsigned *digests) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __half a = __ushort_as_half(i), b = __ushort_as_half(stir(2, i));
    __half c = __ushort_as_half(stir(3, i));
    float f = __uint_as_float((stir(4, i) & 0x87fff800) + (100 + i % 32) * 0x800000);
    HALF(DIGEST)
}

__global__ void every_bfloat(unsigned *digests) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    nv_bfloat16 a = __ushort_as_bfloat16(i), b = __ushort_as_bfloat16(i ^ stir(2, i) % 0x400);
    nv_bfloat16 c = __ushort_as_bfloat16(0x3c00 + stir(3, i) % 0x800);
    float f = __uint_as_float(stir(4, i) & 0xffffc000);
    BFLOAT(DIGEST)
}

#define PAIR(...)                                                                                  \
    printf("%s: %g %g\n", #__VA_ARGS__, __low2float(__VA_ARGS__), __high2float(__VA_ARGS__))
#define NEAR(...) printf("%s: %.2g\n", #__VA_ARGS__, (float)(__VA_ARGS__))
__global__ void pairs() {
    half2 a = __floats2half2_rn(1.5f, -2), b = make_half2(half(4), half(0.25));
    PAIR(a + b), PAIR(__hmul2(a, b)), PAIR(__hfma2(a, b, a)), PAIR(__h2div(a, b)), PAIR(-a);
    PAIR(__hlt2(a, __float2half2_rn(0))), PAIR(__hmax2(a, b)), PAIR(__lows2half2(a, b));
    PAIR(__lowhigh2highlow(a)), PAIR(__half2half2(a.y)), PAIR(h2floor(a));
    PAIR(__hsub2(__floats2bfloat162_rn(257, 3), __float2bfloat162_rn(1)));
    SHOW(__hblt2(a, b)), SHOW(a != b), SHOW(a != __halves2half2(a.x, b.y)), SHOW(a == a);
    NEAR(hsqrt(b.x)), NEAR(hexp(a.x)), NEAR(hlog(b.x)), NEAR(hrcp(b.x)), NEAR(hsin(a.x));
    half sum = 2047;
    sum++, sum += half(1);
    __half_raw raw = sum;
    raw.x--;
    SHOW((float)half(raw)), SHOW((float)half(nv_bfloat16(half(1001))));
    NEAR(sum - half(2040)), NEAR(__half22float2(a).y);
}

__global__ void together(half *sum, half2 *sums, nv_bfloat16 *coarse, float *out) {
    atomicAdd(sum, __float2half(0.5f));
    atomicAdd(sums, __floats2half2_rn(1, -2));
    atomicAdd(coarse, __float2bfloat16(1));
    half other = __shfl_xor_sync(0xffffffff, __int2half_rn(threadIdx.x), 1);
    half2 others = __shfl_down_sync(0xffffffff, __half2half2(other), 2);
    if (blockIdx.x == 0 && threadIdx.x < 4) out[threadIdx.x] = __high2float(others);
}

int main() {
    printf("%zu %zu %zu %zu\n", sizeof(half), sizeof(half2), alignof(half2), sizeof(nv_bfloat16));
    unsigned *digests = device_zeros<unsigned>(64);
    every_half<<<256, 256>>>(digests);
    HALF(PRINT)
    every_bfloat<<<256, 256>>>(digests);
    BFLOAT(PRINT)
    pairs<<<1, 1>>>();
    finish();

    half *sums = device_zeros<half>(4), results[4];
    nv_bfloat16 *coarse = device_zeros<nv_bfloat16>(2), result;
    float *out = device_zeros<float>(4);
    together<<<10, 32>>>(sums + 1, (half2 *)sums + 1, coarse, out);
    show("shuffled", out, 4);
    OK(cudaMemcpy(results, sums, sizeof results, cudaMemcpyDeviceToHost));
    OK(cudaMemcpy(&result, coarse, sizeof result, cudaMemcpyDeviceToHost));
    for (half x : results) printf("%g ", __half2float(x));
    printf("%g\n", __bfloat162float(result));
}
