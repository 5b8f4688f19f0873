// The simulator's benchmark: `bench_sim JOB N RUNS` prints the median run's seconds of processor
// time, the same by the wall clock, and the peak of its memory.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <sys/resource.h>
#include <vector>

enum { TILE = 16 };

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

// n is a multiple of TILE.
__global__ void tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

extern "C" void triple_loop(const float *a, const float *b, float *c, int n);

// Small whole numbers, so that every sum is exact.
static float *filled(int count, int period) {
    float *values;
    if (cudaMallocManaged(&values, count * sizeof(float))) exit(1);
    for (int i = 0; i < count; i++) values[i] = (float)(i % period);
    return values;
}

// getrusage would also count what the process held before it became this program.
static long peak_memory() {
    char line[256];
    long kilobytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && !kilobytes && fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %ld", &kilobytes);
    if (status) fclose(status);
    rusage usage;
    return kilobytes || getrusage(RUSAGE_SELF, &usage) ? kilobytes : usage.ru_maxrss;
}

static double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    bool adds = strcmp(argv[1], "add") == 0, loops = strcmp(argv[1], "loop") == 0;
    int n = atoi(argv[2]), runs = atoi(argv[3]), count = adds ? n : n * n;
    float *a = filled(count, 7), *b = filled(count, 11), *c = filled(count, 1);

    std::vector<double> processor, wall;
    for (int run = 0; run < runs; run++) {
        clock_t ticks = clock();
        auto start = std::chrono::steady_clock::now();
        if (adds)
            add<<<(n + 255) / 256, 256>>>(a, b, c, n);
        else if (loops)
            triple_loop(a, b, c, n);
        else
            tiled<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(a, b, c, n);
        if (cudaDeviceSynchronize()) return 1;
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        wall.push_back(taken.count());
        processor.push_back((double)(clock() - ticks) / CLOCKS_PER_SEC);
    }

    for (int i = 0; i < count; i += 997) {
        int expected = adds ? i % 7 + i % 11 : 0;
        for (int k = 0; !adds && k < n; k++)
            expected += (i / n * n + k) % 7 * ((k * n + i % n) % 11);
        if (c[i] != (float)expected) return 1;
    }
    printf("%.9f %.9f %ld\n", median(processor), median(wall), peak_memory());
}
