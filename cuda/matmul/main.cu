// The matrix product in single precision, from its definition to the speed of cuBLAS.
//
// A product of size n does 2n^3 operations on 3n^2 numbers, so arithmetic ought to set its speed.
// In the textbook kernel, memory does. Each rung is one header, and each brings the data a step
// closer to the arithmetic, until `stream_k`. The rungs after it are for products that are small,
// deep or flat, and `by_shape` chooses. Read them in the order in which they are included.
//
// Expect: every element of C exactly right, and a rate that climbs up to `stream_k`.
// Try:    --m 128 --k 1024 --n 128 --only pipeline,stream_k. Why does `stream_k` start more
//         threads? On a GPU, predict the winners of --n 256, --m 128 --k 65536 --n 128 and --m 1.
// Build:  nvcc -O3 -arch=native -DHAVE_PTX -DHAVE_CUBLAS main.cu -lcublas
//         For the second peer, add -DHAVE_CUBLASLT -lcublasLt
#include "../../common/lab.h"
#include "../../common/problems/matmul_gpu.h"

#include "naive.h"
#include "coalesced.h"
#include "shared_tiles.h"
#include "register_tiles.h"
#include "vector_loads.h"
#include "pipeline.h"
#include "stream_k.h"
#include "small_tiles.h"
#include "split_k.h"
#include "few_rows.h"
#include "one_row.h"
#include "by_shape.h"
#include "libraries.h"

static matmul_problem problem;

static void rows() {
    MatmulOnDevice<float> job(&problem);
    Product p = {job.a, job.b, job.c, (int)problem.m, (int)problem.k, (int)problem.n};
    float *spare = device_array<float>(packing_bytes(p) / sizeof(float));
    size_t workspace_bytes = std::max(stream_k_workspace_bytes(), split_k_workspace_bytes());
    float *workspace = device_array<float>(workspace_bytes / sizeof(float));

    job.row("naive", LAB_STEP, [&] { naive(p); });
    job.row("coalesced", LAB_STEP, [&] { coalesced(p); });
    job.row("shared_tiles", LAB_STEP, [&] { shared_tiles(p); });
    job.row("register_tiles", LAB_STEP, [&] { register_tiles(p); });
    job.row("vector_loads", LAB_STEP, [&] { vector_loads(p); });
    job.row("pipeline", LAB_STEP, [&] { pipeline(pack(p, spare)); });
    job.row_with_transfers("stream_k", LAB_STEP, [&] { stream_k(pack(p, spare), workspace); });
    job.row("small_tiles", LAB_STEP, [&] { small_tiles(p); });
    job.row("split_k", LAB_STEP, [&] { split_k(p, workspace); });
    job.row("few_rows", LAB_STEP, [&] { few_rows(p, workspace); });
    job.row("one_row", LAB_STEP, [&] { one_row(p, workspace); });
    job.row_with_transfers("by_shape", LAB_STEP, [&] { by_shape(p, spare, workspace); });
    if (lab_wanted("by_shape") && p.m > 0 && p.n > 0) explain_choice(p);
#ifdef HAVE_CUBLAS
    job.row_with_transfers("cublas", LAB_PEER, [&] { cublas(p); });
#else
    job.skip_row("cublas", LAB_PEER, "cuBLAS needs a real GPU and the CUDA toolkit.");
#endif
    job.cublaslt_row();
    openblas_row(&problem);

    CUDA_CHECK(cudaFree(spare));
    CUDA_CHECK(cudaFree(workspace));
}

int main(int argc, char **argv) {
    matmul_gpu_options(&problem, lab_size(2560, 128));
    lab_start("cuda/matmul", argc, argv);
    lab_columns("sectors,global_requests,shared_requests,threads");
    matmul_for_each_shape(&problem, rows);
    return lab_finish(
        "Every rung does the same multiply-adds. What changes is how far each number "
        "travels to them, and whether the work is cut so as to fill the GPU. "
        "`stream_k` runs as `pipeline`, with the same counts, unless it pays to split "
        "the last wave of tiles: it does at --n 128 --k 1024, but not at --n 128.");
}
