// CUDA arrays, the copies to and from them, and kernels that write them through surfaces.
#include "show.h"

__global__ void mirror(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
    int x = threadIdx.x, y = threadIdx.y, value;
    surf2Dread(&value, from, 4 * x, y);
    surf2Dwrite(value + 100, to, 4 * (3 - x), y);
}

__global__ void edges(cudaSurfaceObject_t surface, int *out) {
    out[0] = surf2Dread<int>(surface, 16, 1, cudaBoundaryModeZero);
    out[1] = surf2Dread<int>(surface, 16, 1, cudaBoundaryModeClamp);
    out[2] = surf2Dread<int>(surface, -4, 7, cudaBoundaryModeClamp);
    surf2Dwrite(-1, surface, 0, 3, cudaBoundaryModeZero);
}

static cudaSurfaceObject_t surface(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaSurfaceObject_t result;
    OK(cudaCreateSurfaceObject(&result, &resource));
    return result;
}

int main() {
    int values[12], *out = device_zeros<int>(12);
    for (int i = 0; i < 12; i++) values[i] = i;
    cudaChannelFormatDesc format = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindSigned);
    cudaArray_t a, b;
    OK(cudaMallocArray(&a, &format, 4, 3, cudaArraySurfaceLoadStore));
    OK(cudaMallocArray(&b, &format, 4, 3, cudaArraySurfaceLoadStore));
    OK(cudaMemcpy2DToArray(a, 0, 0, values, 16, 16, 3, cudaMemcpyHostToDevice));
    OK(cudaMemcpy2DToArrayAsync(a, 4, 1, out, 8, 8, 2, cudaMemcpyDeviceToDevice, 0));
    cudaSurfaceObject_t from = surface(a), to = surface(b);
    mirror<<<1, dim3(4, 3)>>>(from, to);
    edges<<<1, 1>>>(to, out);
    show("zero, clamp, clamp", out, 3);
    OK(cudaMemcpy2DFromArray(values, 16, b, 0, 0, 16, 3, cudaMemcpyDeviceToHost));
    show("mirrored", values, 12);

    cudaExtent extent;
    unsigned flags;
    OK(cudaArrayGetInfo(&format, &extent, &flags, a));
    printf("%zu x %zu x %zu, flags %u, %d bits\n", extent.width, extent.height, extent.depth, flags,
           format.x);
    format = cudaCreateChannelDesc<ushort2>();
    printf("%d %d %d %d of kind %d\n", format.x, format.y, format.z, format.w, (int)format.f);

    STATUS(cudaMemcpy2DToArray(a, 4, 0, values, 16, 16, 3, cudaMemcpyHostToDevice));
    STATUS(cudaMemcpy2DFromArray(values, 16, a, 0, 1, 16, 3, cudaMemcpyDeviceToHost));
    STATUS(cudaDestroySurfaceObject(from));
    STATUS(cudaFreeArray(a));
    STATUS(cudaMallocArray(&a, &format, 0, 3));
    format = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
    STATUS(cudaMallocArray(&a, &format, 4, 3));
}
