// A kernel that runs for 50 ms, though its launch returns at once.
#include "../../common/lab.h"

__global__ void spin(long long cycles, int *done) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
    *done = 1;
}

int main(int argc, char **argv) {
    int64_t threads = 1;
    lab_count("--block", &threads, 4096, "threads in the block");
    lab_start("tests/spin", argc, argv);
    int *d_done, done = 0;
    CUDA_CHECK(cudaMalloc(&d_done, sizeof done));
    long long cycles = LAB_SIMULATED ? 0 : 50LL * lab_gpu_attribute(cudaDevAttrClockRate);  // kHz
    lab_row("spin", LAB_STEP);
    while (lab_repeat()) spin<<<1, (unsigned)threads>>>(cycles, d_done);
    CUDA_CHECK(cudaMemcpy(&done, d_done, sizeof done, cudaMemcpyDeviceToHost));
    lab_equal("done", done, 1);
    return lab_finish("Nothing to notice.");
}
