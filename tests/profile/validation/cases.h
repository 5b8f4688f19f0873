// What the sets of kernels share. Each prints a line `JOB/NAME SECONDS` for every case, timed by
// CUDA events: on a GPU that is the measured time, and under scripts/profile the predicted one.
// Cases with the same JOB compute the same thing.
//
// Usage: SET [CALLS [PART-OF-A-NAME]]
#ifndef VALIDATION_CASES_H
#define VALIDATION_CASES_H

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <cuda_runtime.h>

constexpr int K = 1024, M = K * K, POOL = 32 * M;

static float *in, *out;  // POOL of each; `in` is uniform in (0, 1)
static unsigned *noise;  // POOL / 2 random words
static double *doubles;  // POOL / 8, uniform in (0, 1)
static int most_calls = 30;
static const char *wanted = "";

__host__ __device__ inline unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * 0x45D9F3Bu;
    x = (x ^ x >> 16) * 0x45D9F3Bu;
    return x ^ x >> 16;
}

template <class T, class Make> T *upload(size_t count, Make make) {
    std::vector<T> host(count);
    for (size_t i = 0; i < count; i++) host[i] = make((unsigned)i);
    T *device = nullptr;
    cudaMalloc(&device, count * sizeof(T));
    cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

inline float uniform(unsigned i) { return ((float)(mix(i) >> 9) + 0.5f) / (1 << 23); }

inline void start(int argc, char **argv) {
    if (argc > 1) most_calls = atoi(argv[1]);
    if (argc > 2) wanted = argv[2];
    in = upload<float>(POOL, uniform);
    noise = upload<unsigned>(POOL / 2, [](unsigned i) { return mix(~i); });
    doubles = upload<double>(POOL / 8, uniform);
    cudaMalloc(&out, POOL * sizeof(float));
    cudaMemset(out, 0, POOL * sizeof(float));
}

__global__ void delay(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

// A GPU is kept busy until all the calls are queued, so that the host's speed does not count.
template <class Work> double seconds(Work work, int calls, double to_queue_one = 0) {
    static cudaEvent_t before, after;
    if (!before) {
        cudaEventCreate(&before);
        cudaEventCreate(&after);
    }
    if (most_calls > 1) delay<<<1, 1>>>(100000 + (long long)(30000 + 4e9 * to_queue_one) * calls);
    cudaEventRecord(before);
    for (int call = 0; call < calls; call++) work();
    cudaEventRecord(after);
    cudaError_t error = cudaEventSynchronize(after);
    if (error == cudaSuccess) error = cudaGetLastError();
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(1);
    }
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, before, after);
    return milliseconds * 1e-3;
}

// What the host takes, which is long if a call makes many launches.
template <class Work> double seconds_to_queue(Work work) {
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The time of one call among many that follow each other, without what the events add.
template <class Work> void run(const char *name, Work work) {
    if (!strstr(name, wanted)) return;
    seconds(work, 1);
    int calls = most_calls == 1 ? 1 : std::clamp((int)(1e-3 / seconds(work, 1)), 1, most_calls);
    double queue = most_calls == 1 ? 0 : seconds_to_queue(work);
    std::vector<double> times(most_calls == 1 ? 1 : 5);
    for (double &time : times)
        time = (seconds(work, 2 * calls, queue) - seconds(work, calls, queue)) / calls;
    std::sort(times.begin(), times.end());
    printf("%s %.4g\n", name, times[times.size() / 2]);
    fflush(stdout);
}

inline unsigned blocks(int items, int size) { return (items + size - 1) / size; }

__device__ inline int thread_index() { return (int)(blockIdx.x * blockDim.x + threadIdx.x); }

#endif
