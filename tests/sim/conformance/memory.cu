// Pageable, pinned, mapped, managed and pitched memory, and the copies between them.
#include "show.h"

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount + threadIdx.x; }

static void kind(const char *name, const void *pointer) {
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    printf("%s has type %d\n", name, (int)attributes.type);
}

static void plain() {
    int host[6] = {10, 20, 30, 40, 50, 60}, other[6], *a = device_zeros<int>(6);
    int *b = device_zeros<int>(6);
    SHOW((size_t)a % 256), SHOW((size_t)b % 256);
    OK(cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(b + 1, a + 2, 4 * sizeof(int), cudaMemcpyDeviceToDevice));
    OK(cudaMemset(b + 5, 0x101, 2));  // sets bytes, to the value's lowest
    add<<<1, 6>>>(b, 0);
    OK(cudaMemcpy(host, b, sizeof host, cudaMemcpyDeviceToHost));
    OK(cudaMemcpy(other, host, sizeof host, cudaMemcpyHostToHost));
    show("pageable", other, 6);
    kind("the stack", host), kind("the middle of cudaMalloc's", a + 3);

    // An asynchronous copy has read pageable memory by the time that it returns, or written it.
    OK(cudaMemcpyAsync(a, host, sizeof host, cudaMemcpyHostToDevice));
    host[0] = -1;
    add<<<1, 6>>>(a, 1);
    OK(cudaMemcpyAsync(other, a, sizeof other, cudaMemcpyDeviceToHost));
    SHOW(other[0]);

    OK(cudaMalloc(&a, 0));
    SHOW(a == nullptr);
    OK(cudaMallocAsync(&a, sizeof host, 0));
    OK(cudaMemsetAsync(a, 0, sizeof host, 0));
    add<<<1, 6>>>(a, 7);
    OK(cudaMemcpyAsync(b, a, sizeof host, cudaMemcpyDefault, 0));
    OK(cudaFreeAsync(a, 0));
    show("allocated in a stream", b, 6);
}

static void pinned() {
    int *host, *mapped, *alias, *device = device_zeros<int>(4);
    OK(cudaMallocHost(&host, 4 * sizeof(int)));
    for (int i = 0; i < 4; i++) host[i] = 100 * i;
    OK(cudaMemcpyAsync(device, host, 4 * sizeof(int), cudaMemcpyHostToDevice));
    add<<<1, 4>>>(device, 1);
    OK(cudaMemcpyAsync(host, device, 4 * sizeof(int), cudaMemcpyDeviceToHost));
    add<<<1, 4>>>(host, 10);  // a kernel can reach all pinned memory
    show("pinned", host, 4), kind("pinned", host);

    OK(cudaHostAlloc(&mapped, 4 * sizeof(int), cudaHostAllocMapped | cudaHostAllocPortable));
    OK(cudaHostGetDevicePointer(&alias, mapped, 0));
    memcpy(mapped, host, 4 * sizeof(int));
    add<<<1, 4>>>(alias, 1000);
    finish();
    SHOW(mapped[3]);
    OK(cudaFreeHost(mapped));
    OK(cudaFreeHost(host));

    int *own = (int *)aligned_alloc(4096, 4096);
    memset(own, 0, 4096);
    OK(cudaHostRegister(own, 4096, cudaHostRegisterMapped));
    OK(cudaHostGetDevicePointer(&alias, own, 0));
    add<<<1, 4>>>(alias, 5);
    show("registered", own, 4), kind("registered", own);
    OK(cudaHostUnregister(own));
    kind("unregistered", own);
    free(own);
}

static void managed() {
    int *values;
    OK(cudaMallocManaged(&values, 4 * sizeof(int)));
    for (int i = 0; i < 4; i++) values[i] = -i;
    add<<<1, 4>>>(values, 3);
    finish();
    values[2] *= 2;
    add<<<1, 4>>>(values, 0);
    show("managed", values, 4), kind("managed", values);
    OK(cudaFree(values));
}

__global__ void add_rows(char *base, size_t pitch) {
    ((int *)(base + threadIdx.y * pitch))[threadIdx.x] += 100 * threadIdx.y;
}

static void pitched() {
    int host[2][3][4], back[2][3][4] = {};
    for (int i = 0; i < 24; i++) host[i / 12][i / 4 % 3][i % 4] = i;
    char *rows;
    size_t pitch;
    OK(cudaMallocPitch(&rows, &pitch, 12, 3));
    SHOW(pitch >= 12 && pitch % 32 == 0);
    OK(cudaMemcpy2D(rows, pitch, &host[0][0][1], 16, 12, 3, cudaMemcpyHostToDevice));
    OK(cudaMemset2D(rows + pitch, pitch, 0, 4, 2));
    add_rows<<<1, dim3(3, 3)>>>(rows, pitch);
    OK(cudaMemcpy2DAsync(back, 16, rows, pitch, 12, 3, cudaMemcpyDeviceToHost, 0));
    show("pitched", &back[0][0][0], 12);

    cudaPitchedPtr box;
    OK(cudaMalloc3D(&box, make_cudaExtent(16, 3, 2)));
    OK(cudaMemset3D(box, 0, make_cudaExtent(16, 3, 2)));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(host, 16, 4, 3), copy.srcPos = make_cudaPos(4, 1, 0);
    copy.dstPtr = box, copy.dstPos = make_cudaPos(8, 0, 0);
    copy.extent = make_cudaExtent(8, 2, 2), copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    OK(cudaMemcpy2D(back, 16, box.ptr, box.pitch, 16, 6, cudaMemcpyDeviceToHost));
    show("three dimensions", &back[0][0][0], 24);
}

int main() {
    plain();
    pinned();
    managed();
    pitched();
}
