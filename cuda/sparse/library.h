// The same product from cuSPARSE. Its descriptors copy nothing: they only say how to read our
// arrays. They, the workspace and a look at the matrix are paid for once, outside the clock.
#pragma once
#include "csr.h"

#include <cusparse.h>

static void cusparse_check(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) lab_fail("cuSPARSE: %s", cusparseGetErrorString(status));
}

static void time_cusparse(Csr a, double *x, double *y) {
    cusparseHandle_t handle;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t from, to;
    cusparse_check(cusparseCreate(&handle));
    cusparse_check(cusparseCreateCsr(&matrix, a.rows, a.cols, a.entries, a.start, a.column, a.value,
                                     CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                     CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    cusparse_check(cusparseCreateDnVec(&from, a.cols, x, CUDA_R_64F));
    cusparse_check(cusparseCreateDnVec(&to, a.rows, y, CUDA_R_64F));

    const double alpha = 1, beta = 0;            // y = alpha A x + beta y
    auto call = [&](auto function, auto last) {  // the three calls differ in their last argument
        cusparse_check(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, matrix, from,
                                &beta, to, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last));
    };
    size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    char *work = device_array<char>(bytes);
#if CUSPARSE_VERSION >= 12300
    call(cusparseSpMV_preprocess, work);
#endif
    while (lab_repeat()) call(cusparseSpMV, work);

    CUDA_CHECK(cudaFree(work));
    cusparse_check(cusparseDestroyDnVec(from));
    cusparse_check(cusparseDestroyDnVec(to));
    cusparse_check(cusparseDestroySpMat(matrix));
    cusparse_check(cusparseDestroy(handle));
}
