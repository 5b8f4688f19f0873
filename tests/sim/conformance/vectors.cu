// The vector types: their sizes, their alignments, and wide loads through them.
#include "show.h"

#define LAYOUT(T) printf(" %s %zu/%zu", #T, sizeof(T), alignof(T))
#define NARROW(T) LAYOUT(T##1), LAYOUT(T##2), LAYOUT(T##3)
#define FAMILY(T) NARROW(T), LAYOUT(T##4), printf("\n")

__global__ void wide(const float *in, float *out) {
    float4 v = reinterpret_cast<const float4 *>(in)[threadIdx.x];
    float3 three = make_float3(v.w, v.z, v.y);
    uchar4 bytes = make_uchar4(1, 2, 3, 255);
    char2 small = make_char2(-1, 2);
    double2 pair = {three.x, three.z};
    int2 cached = __ldg(reinterpret_cast<const int2 *>(in));
    float4 result = make_float4(pair.x + bytes.w, pair.y * small.x, __int_as_float(cached.y),
                                __ldcs(&in[5]) + __ldcg(&in[6]) + __ldca(&in[7]));
    __stcs(reinterpret_cast<float4 *>(out) + threadIdx.x, result);
}

int main() {
    FAMILY(char), FAMILY(uchar), FAMILY(short), FAMILY(ushort);
    FAMILY(int), FAMILY(uint), FAMILY(float);
    NARROW(long), NARROW(ulong), printf("\n");
    NARROW(longlong), NARROW(ulonglong), NARROW(double), LAYOUT(dim3), printf("\n");
    dim3 shape(5, 6), from_vector = make_uint3(7, 8, 9);
    uint3 back = shape;
    printf("%u %u %u %u %u\n", dim3().x, back.x, back.y, back.z, from_vector.z);

    const float values[] = {0, 1, 2, 3, 4, 5, 6, 7};
    float *in = device_zeros<float>(8), *out = device_zeros<float>(8);
    OK(cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice));
    wide<<<1, 2>>>(in, out);
    show("float4", out, 8);
}
