// cuBLAS as a peer: its error check, and one handle with its workspace made beforehand.
#ifndef PROBLEMS_CUBLAS_H
#define PROBLEMS_CUBLAS_H

#include "../lab.h"

#include <cublas_v2.h>

#define CUBLAS_CHECK(call) cublas_check(call, __FILE__, __LINE__)

static inline void cublas_check(cublasStatus_t status, const char *file, int line) {
    if (status != CUBLAS_STATUS_SUCCESS)
        lab_fail("%s:%d: cuBLAS: %s", file, line, cublasGetStatusString(status));
}

// The first call, which is the warm-up, makes it. It lasts as long as the program.
static inline cublasHandle_t cublas_handle(void) {
    static cublasHandle_t handle;
    if (handle) return handle;
    const size_t bytes = 32 << 20;  // enough for any kernel that it may pick on Hopper
    void *workspace;
    CUDA_CHECK(cudaMalloc(&workspace, bytes));
    CUBLAS_CHECK(cublasCreate(&handle));
    CUBLAS_CHECK(cublasSetWorkspace(handle, workspace, bytes));
    return handle;
}

#endif
