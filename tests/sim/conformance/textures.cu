// Texture objects: every address mode, filter and kind of memory.
// Flags: --extended-lambda
#include <cuda_fp16.h>

#include "show.h"

static cudaTextureDesc sampling(cudaTextureAddressMode mode, bool linear, bool normalised) {
    cudaTextureDesc result = {};
    for (auto &axis : result.addressMode) axis = mode;
    result.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
    result.normalizedCoords = normalised;
    return result;
}

static cudaTextureObject_t texture(cudaResourceDesc resource, cudaTextureDesc how) {
    cudaTextureObject_t result;
    OK(cudaCreateTextureObject(&result, &resource, &how, nullptr));
    return result;
}

// An array that holds the values. A height or depth of 0 means that there is no such axis.
template <class T>
cudaResourceDesc array(const T *values, cudaExtent extent, unsigned flags = 0,
                       cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    cudaMemcpy3DParms copy = {};
    copy.extent = {extent.width, extent.height + !extent.height, extent.depth + !extent.depth};
    copy.srcPtr = {(void *)values, extent.width * sizeof(T), extent.width, copy.extent.height};
    copy.dstArray = resource.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    return resource;
}

template <class Read> __global__ void each(double *out, cudaTextureObject_t t, Read read) {
    out[threadIdx.x] = read(t, (int)threadIdx.x);
}
// Reads the texture `t` for i = 0 to 15.
#define READ(object, ...)                                                                          \
    each<<<1, 16>>>(out, object, [] __device__(cudaTextureObject_t t, int i) -> double {           \
        return __VA_ARGS__;                                                                        \
    });                                                                                            \
    show(#__VA_ARGS__, out, 16)

// A digest of blends at scattered points, in and around the texture.
__device__ unsigned scattered(cudaTextureObject_t t, int i, bool volume) {
    unsigned digest = 0, random = i + 1;
    for (int sample = 0; sample < 500; sample++) {
        float p[3];
        for (float &c : p) c = ((int)((random = stir(random, sample)) >> 12) - 300000) / 524288.0f;
        float value = volume ? tex3D<float>(t, p[0], p[1], p[2]) : tex2D<float>(t, p[0], p[1]);
        digest = stir(digest, __float_as_uint(value));
    }
    return digest % 1000;
}

int main() {
    double *out = device_zeros<double>(16);
    float values[24];
    for (int i = 0; i < 24; i++) values[i] = (float)(i * i + 1);
    cudaResourceDesc line = array(values, {4, 0, 0}), plane = array(values, {4, 3, 0});

    for (int mode = 0; mode < 4; mode++)
        for (int linear = 0; linear < 2; linear++) {
            printf("address mode %d, filter %d\n", mode, linear);
            cudaTextureDesc how = sampling((cudaTextureAddressMode)mode, linear, false);
            how.borderColor[0] = -8;
            READ(texture(line, how), tex1D<float>(t, 0.5f * i - 1.75f));
            how.normalizedCoords = 1;
            READ(texture(line, how), tex1D<float>(t, 0.1875f * i - 1));
            READ(texture(plane, how), tex2D<float>(t, 0.1875f * i - 1, 0.25f * (i % 7) - 0.25f));
        }

    printf("filtering\n");
    cudaTextureDesc point = sampling(cudaAddressModeClamp, false, false);
    cudaTextureDesc blend = sampling(cudaAddressModeClamp, true, false);
    READ(texture(line, blend), tex1D<float>(t, 0.5f + i / 1024.0f));
    READ(texture(plane, blend), tex2D<float>(t, 0.23f * i, 3 - 0.17f * i));
    READ(texture(array(values, {4, 3, 2}), point), tex3D<float>(t, i % 4, i % 3, i % 2));
    READ(texture(array(values, {4, 3, 2}), blend), tex3D<float>(t, 0.25f * i, 1.25f, 0.125f * i));
    READ(texture(array(values, {4, 3, 2}, cudaArrayLayered), blend),
         tex2DLayered<float>(t, 0.25f * i, 1.25f, i % 3));
    READ(texture(array(values, {4, 0, 3}, cudaArrayLayered), point),
         tex1DLayered<float>(t, i % 4, i / 4));
    READ(texture(array(values, {4, 3, 2}), blend), tex3D<float>(t, .23f * i, .17f * i, .11f * i));
    for (int mode = 0; mode < 4; mode++) {
        cudaTextureDesc how = sampling((cudaTextureAddressMode)mode, true, true);
        READ(texture(plane, how), scattered(t, i, false));
        READ(texture(array(values, {4, 3, 2}), how), scattered(t, i, true));
    }
    static float ramp[1000];
    for (int i = 0; i < 1000; i++) ramp[i] = (float)i;
    cudaTextureDesc coarse = sampling(cudaAddressModeClamp, false, true);
    READ(texture(array(ramp, {1000, 0, 0}), coarse), tex1D<float>(t, 0.005f * i));

    printf("formats\n");
    const uchar4 pixels[] = {{0, 51, 102, 255}, {255, 1, 128, 7}};
    const short shorts[] = {-32768, -32767, 100, 32767};
    const half halves[] = {half(0.5f), half(-3.0f)};
    cudaTextureDesc fraction = point;
    fraction.readMode = cudaReadModeNormalizedFloat;
    READ(texture(array(pixels, {2, 1, 0}), point), tex2D<uchar4>(t, i % 2, 0).z);
    READ(texture(array(pixels, {2, 1, 0}), fraction), tex2D<float4>(t, i % 2, 0).y);
    READ(texture(array(shorts, {4, 0, 0}), point), tex1D<short>(t, i % 4));
    READ(texture(array(shorts, {4, 0, 0}), fraction), tex1D<float>(t, i % 4));
    READ(texture(array(halves, {2, 0, 0}, 0, cudaCreateChannelDescHalf()), blend),
         tex1D<float>(t, 0.125f * i));
    fraction.filterMode = cudaFilterModeLinear;
    READ(texture(array(pixels, {2, 1, 0}), fraction), tex2D<float4>(t, 0.125f * i, 0).w);
    READ(texture(array(pixels, {1, 2, 0}), fraction), tex2D<float4>(t, 0, 0.4f + 0.07f * i).z);
    READ(texture(array(shorts, {4, 0, 0}), fraction), tex1D<float>(t, 0.23f * i));

    printf("plain memory\n");
    cudaResourceDesc flat = {}, rows = {};
    flat.resType = cudaResourceTypeLinear;
    flat.res.linear = {device_zeros<float>(24), cudaCreateChannelDesc<float2>(), sizeof values};
    OK(cudaMemcpy(flat.res.linear.devPtr, values, sizeof values, cudaMemcpyHostToDevice));
    READ(texture(flat, point), tex1Dfetch<float2>(t, i - 2).y);
    auto &pitched = rows.res.pitch2D;
    rows.resType = cudaResourceTypePitch2D;
    pitched = {nullptr, cudaCreateChannelDesc<float>(), 4, 3, 0};
    OK(cudaMallocPitch(&pitched.devPtr, &pitched.pitchInBytes, 16, 3));
    OK(cudaMemcpy2D(pitched.devPtr, pitched.pitchInBytes, values, 16, 16, 3, cudaMemcpyDefault));
    READ(texture(rows, point), tex2D<float>(t, i % 5, i / 4));  // NOLINT(*-division): a row
    READ(texture(rows, blend), tex2D<float>(t, 0.25f * i, 1.75f));
    STATUS(cudaDestroyTextureObject(texture(rows, blend)));

    printf("mistakes\n");
    cudaTextureObject_t unmade;
    cudaResourceDesc integers = array(shorts, {4, 0, 0});
    STATUS(cudaCreateTextureObject(&unmade, &integers, &blend, nullptr));
    STATUS(cudaCreateTextureObject(&unmade, &plane, &fraction, nullptr));
    pitched.pitchInBytes = 20;
    STATUS(cudaCreateTextureObject(&unmade, &rows, &point, nullptr));
    flat.res.linear.devPtr = (char *)flat.res.linear.devPtr + 8;
    STATUS(cudaCreateTextureObject(&unmade, &flat, &point, nullptr));
}
