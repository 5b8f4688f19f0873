// The matrix product in single precision, from its definition to the speed of cuBLAS.
//
// A product of size n does 2n^3 operations on 3n^2 numbers, so arithmetic ought to set its speed.
// In the textbook kernel, memory does. Each rung is one header, and each brings the data a step
// closer to the arithmetic. Read them in the order in which they are included.
//
// Expect: every element of C exactly right, and a rate that climbs with each rung.
// Try:    --n 1024 and --n 4099. At which does `stream_k` gain most over `pipeline`, and why?
// Build:  nvcc -O3 -arch=native -DHAVE_PTX -DHAVE_CUBLAS main.cu -lcublas
#include "../../common/lab.h"
#include "../../common/problems/matmul.h"

#include "naive.h"
#include "coalesced.h"
#include "shared_tiles.h"
#include "register_tiles.h"
#include "vector_loads.h"
#include "pipeline.h"
#include "stream_k.h"
#include "libraries.h"

#include <initializer_list>

static matmul_problem problem;
static Product on_device;
static float *d_a, *d_b, *d_c, *c;

static void copy_in() {
    size_t bytes = sizeof(float) * problem.k;
    CUDA_CHECK(cudaMemcpy(d_a, problem.a, problem.m * bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_b, problem.b, problem.n * bytes, cudaMemcpyHostToDevice));
}

// `multiply` is a function, or a lambda that brings along its workspace or handle.
template <class Multiply>
static void row(const char *name, lab_role role, Multiply multiply, bool with_transfers = false) {
    if (!lab_row(name, role)) return;
    size_t bytes = sizeof(float) * problem.m * problem.n;
    CUDA_CHECK(cudaMemset(d_c, LAB_POISON, bytes));
    while (lab_repeat())
        if (bytes > 0) multiply(on_device);
    while (with_transfers && !LAB_SIMULATED && lab_repeat_with_transfers()) {
        copy_in();
        if (bytes > 0) multiply(on_device);
        CUDA_CHECK(cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost));
    }
    CUDA_CHECK(cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost));
    matmul_check(&problem, c, "TFLOP/s");
}

int main(int argc, char **argv) {
    matmul_options(&problem, lab_size(2048, 128));
    lab_start("cuda/matmul", argc, argv);
    matmul_create(&problem);
    int64_t m = problem.m, k = problem.k, n = problem.n;
    float *spare, *workspace;
    CUDA_CHECK(cudaMalloc(&d_a, sizeof(float) * m * k));
    CUDA_CHECK(cudaMalloc(&d_b, sizeof(float) * k * n));
    CUDA_CHECK(cudaMalloc(&d_c, sizeof(float) * m * n));
    CUDA_CHECK(cudaMalloc(&workspace, stream_k_workspace_bytes()));
    on_device = {d_a, d_b, d_c, (int)m, (int)k, (int)n};
    CUDA_CHECK(cudaMalloc(&spare, packing_bytes(on_device)));
    c = LAB_ALLOC(float, (m * n));
    copy_in();

    row("naive", LAB_STEP, naive);
    row("coalesced", LAB_STEP, coalesced);
    row("shared_tiles", LAB_STEP, shared_tiles);
    row("register_tiles", LAB_STEP, register_tiles);
    row("vector_loads", LAB_STEP, vector_loads);
    row("pipeline", LAB_STEP, [=](Product p) { pipeline(pack(p, spare)); });
    row(
        "stream_k", LAB_STEP, [=](Product p) { stream_k(pack(p, spare), workspace); }, true);
#ifdef HAVE_CUBLAS
    row("cublas", LAB_PEER, cublas, true);
#else
    lab_skip_row("cublas", LAB_PEER, "cuBLAS needs a real GPU and the CUDA toolkit.");
#endif
    openblas_row(&problem, c);

    for (float *memory : {d_a, d_b, d_c, spare, workspace}) CUDA_CHECK(cudaFree(memory));
    free(c);
    matmul_destroy(&problem);
    return lab_finish("Every rung does the same multiply-adds. All that changes is how far each "
                      "number travels to them, and how often it is used once it is there.");
}
