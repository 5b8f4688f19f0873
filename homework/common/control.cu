// The control for CUDA parts: a count that is right, or racy on request. A compiler or a checker
// that cannot tell these apart must not judge a student.
#include "driver.h"

__global__ void count(int *k, bool racy) {
    if (racy)
        *k = *k + 1;
    else
        atomicAdd(k, 1);
}

void hw_call(void) {
    int k = 0, *d_k = NULL;
    cudaMalloc(&d_k, sizeof k);
    cudaMemset(d_k, 0, sizeof k);
    count<<<1, 64>>>(d_k, hw_int("racy"));
    cudaMemcpy(&k, d_k, sizeof k, cudaMemcpyDeviceToHost);
    cudaFree(d_k);
    hw_return_int("count", k);
}
