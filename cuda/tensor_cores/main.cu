// The matrix product on tensor cores: 16-bit inputs, 32-bit sums. Read `matmul` first.
//
// A tensor core multiplies small matrices in one instruction, about fifteen times as fast as the
// ordinary units can. The whole difficulty is to feed it. Each rung is one header; read them in the
// order in which they are included. Those that this GPU lacks the instructions for are skipped.
//
// Expect: every element of C exactly right, since the entries are small whole numbers.
// Try:    --n 4099. What happens to cuBLAS, and why not to us? See aligned_rows.h.
// Build:  nvcc -O3 -gencode arch=compute_90a,code=sm_90a -DHAVE_PTX -DHAVE_CUBLAS main.cu -lcublas
#include "../../common/lab.h"
#include "../../common/problems/matmul.h"

#include "cuda_cores.h"
#include "aligned_rows.h"
#ifdef HAVE_PTX
#include "wmma.h"
#include "mma_sync.h"
#include "tma_wgmma.h"
#include "producer_consumer.h"
#include "persistent.h"
#include "clusters.h"
#endif

#ifdef HAVE_CUBLAS
#include "../../common/problems/cublas.h"

// As in matmul, cuBLAS sees our matrices transposed. It has the same types and sums as we do.
static void cublas(Product p) {
    const float one = 1, zero = 0;
    CUBLAS_CHECK(cublasGemmEx(cublas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, p.b.cols, p.a.rows,
                              p.a.cols, &one, p.b.data, CUDA_R_16F, p.b.pitch, p.a.data, CUDA_R_16F,
                              p.a.pitch, &zero, p.c, CUDA_R_32F, p.b.cols, CUBLAS_COMPUTE_32F,
                              CUBLAS_GEMM_DEFAULT));
}
#endif

static matmul_problem problem;
static Product on_device;
static half *spare_a, *spare_b;
static float *c;  // on the host

static Matrix upload(const float *entries, int64_t rows, int64_t cols, half **spare) {
    half *halves = LAB_ALLOC(half, (rows * cols)), *data;
    for (int64_t i = 0; i < rows * cols; i++) halves[i] = __float2half(entries[i]);
    CUDA_CHECK(cudaMalloc(&data, sizeof(half) * rows * cols));
    CUDA_CHECK(cudaMemcpy(data, halves, sizeof(half) * rows * cols, cudaMemcpyHostToDevice));
    if (cols % 8) CUDA_CHECK(cudaMalloc(spare, sizeof(half) * rows * padded_pitch((int)cols)));
    free(halves);
    return {data, (int)rows, (int)cols, (int)cols};
}

static void row(const char *name, lab_role role, void multiply(Product), bool align = true) {
    if (!lab_row(name, role)) return;
    size_t bytes = sizeof(float) * problem.m * problem.n;
    CUDA_CHECK(cudaMemset(on_device.c, LAB_POISON, bytes));
    while (lab_repeat()) {
        Product p = on_device;
        if (align) p = {with_aligned_rows(p.a, spare_a), with_aligned_rows(p.b, spare_b), p.c};
        if (bytes > 0 && problem.k > 0)
            multiply(p);
        else  // a sum of no terms; the TMA refuses an empty matrix
            CUDA_CHECK(cudaMemset(p.c, 0, bytes));
    }
    CUDA_CHECK(cudaMemcpy(c, on_device.c, bytes, cudaMemcpyDeviceToHost));
    matmul_check(&problem, c, "TFLOP/s");
}

#ifdef HAVE_PTX
// A program holds device code for several targets, so the host asks the code that was loaded.
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
__device__ int loaded_generation = 90;
#elif __CUDA_ARCH__ >= 800
__device__ int loaded_generation = 80;
#else
__device__ int loaded_generation = 75;
#endif

static void row_needing(int generation, const char *name, void multiply(Product)) {
    int loaded = 0;
    CUDA_CHECK(cudaMemcpyFromSymbol(&loaded, loaded_generation, sizeof loaded));
    if (loaded >= generation)
        row(name, LAB_STEP, multiply);
    else
        lab_skip_row(name, LAB_STEP,
                     generation == 80 ? "It needs Ampere (sm_80) or later."
                                      : "It needs Hopper, and ARCH=sm_90a.");
}
#endif

int main(int argc, char **argv) {
    matmul_options(&problem, lab_size(4096, 128));
    problem.sixteen_bits = true;
    lab_start("cuda/tensor_cores", argc, argv);
    matmul_create(&problem);
    on_device.a = upload(problem.a, problem.m, problem.k, &spare_a);
    on_device.b = upload(problem.b, problem.k, problem.n, &spare_b);
    CUDA_CHECK(cudaMalloc(&on_device.c, sizeof(float) * problem.m * problem.n));
    c = LAB_ALLOC(float, (problem.m * problem.n));

    row("cuda_cores", LAB_STEP, cuda_cores, false);
#ifdef HAVE_PTX
    row("wmma", LAB_STEP, wmma);
    row_needing(80, "mma_sync", mma_sync);
    row_needing(90, "tma_wgmma", tma_wgmma);
    row_needing(90, "producer_consumer", producer_consumer);
    row_needing(90, "persistent", persistent);
    row_needing(90, "clusters", clusters);
#else
    const char *rungs[] = {"wmma",       "mma_sync", "tma_wgmma", "producer_consumer",
                           "persistent", "clusters"};
    for (const char *name : rungs)
        lab_skip_row(name, LAB_STEP, "Only a real GPU has tensor cores.");
#endif
#ifdef HAVE_CUBLAS
    row("cublas", LAB_PEER, cublas, false);
#else
    lab_skip_row("cublas", LAB_PEER, "cuBLAS needs a real GPU and the CUDA toolkit.");
#endif

    const void *on_gpu[] = {on_device.a.data, on_device.b.data, on_device.c, spare_a, spare_b};
    for (const void *memory : on_gpu) CUDA_CHECK(cudaFree((void *)memory));
    free(c);
    matmul_destroy(&problem);
    return lab_finish("The arithmetic is the same from `wmma` on. Each later rung only keeps the "
                      "tensor cores waiting less.");
}
