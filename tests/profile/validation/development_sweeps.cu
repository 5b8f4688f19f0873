// Sweeps of one size at a time, through the kinds of kernel that are hardest to predict.
#include <string>

#include "cases.h"

enum Use { ADD, SWAP, READ, WRITE };

// Each thread uses a local array: all lanes at one index, or each at its own.
template <int SIZE, Use USE, bool SCATTERED, bool STREAMS>
__global__ void use_local(const float *x, float *y, int steps, int size) {
    float items[SIZE], sum = 0;
    for (int k = 0; k < SIZE; k++) items[k] = (float)k;
    unsigned state = mix(thread_index()), at = 0;
    for (int k = 0; k < steps; k++) {
        state = state * 1664525 + 1013904223;
        at = SCATTERED ? (state >> 16) * size >> 16 : at + 1 == size ? 0 : at + 1;
        float v = STREAMS ? x[k * gridDim.x * blockDim.x + thread_index()] : (float)k;
        if (USE == ADD) items[at] += v;
        if (USE == SWAP || USE == READ) sum += v * items[at];
        if (USE == SWAP || USE == WRITE) items[at] = v;
    }
    y[thread_index()] = sum + items[(state >> 16) * size >> 16];
}

template <int SIZE, Use USE, bool SCATTERED, bool STREAMS> void local_case(int grid) {
    const char *uses[] = {"add", "swap", "read", "write"};
    std::string name = std::string("local_") + uses[USE] + (SCATTERED ? "_scattered_" : "_alike_") +
                       (STREAMS ? "streams_" : "") + std::to_string(SIZE) + "x" +
                       std::to_string(grid) + "/sweep";
    run(name.c_str(),
        [=] { use_local<SIZE, USE, SCATTERED, STREAMS><<<grid, 256>>>(in, out, 100, SIZE); });
}

template <int SIZE, Use USE> void local_cases() {
    local_case<SIZE, USE, false, false>(K);
    local_case<SIZE, USE, false, true>(K);
    local_case<SIZE, USE, true, false>(K);
    if (USE == ADD) local_case<SIZE, USE, true, true>(K);
    if (USE == ADD || USE == SWAP) local_case<SIZE, USE, false, true>(K / 4);
}

template <int SIZE> void local_sizes() {
    local_cases<SIZE, ADD>();
    local_cases<SIZE, SWAP>();
    local_cases<SIZE, READ>();
    local_cases<SIZE, WRITE>();
}

// Neighbouring threads update one place, so the places in use move on as the blocks do.
template <class Number> __global__ void add_to_group(const float *x, Number *sums, int size) {
    atomicAdd(&sums[thread_index() / size], (Number)(4 * x[thread_index()]));
}

template <class Number> void groups(const char *type) {
    for (int size : {4, 32, 128, 512, 2048, 8192, 65536}) {
        std::string name = std::string("group_") + type + "_" + std::to_string(size) + "/sweep";
        run(name.c_str(), [=] { add_to_group<<<8 * K, 256>>>(in, (Number *)out, size); });
    }
}

// All threads go through the rows of a table together, and update one place in each.
template <class Number>
__global__ void add_to_rows(const float *x, Number *sums, int rows, int width) {
    unsigned state = mix(thread_index());
    Number amount = (Number)(4 * x[thread_index()]);
    for (int row = 0; row < rows; row++) {
        state = state * 1664525 + 1013904223;
        atomicAdd(&sums[row * width + ((state >> 16) * width >> 16)], amount);
    }
}

template <class Number> void rows(const char *type) {
    for (int width : {1, 16, 128, 1024, 8192})
        for (int grid : {32, 256, 2048}) {
            std::string name = std::string("rows_") + type + "_" + std::to_string(width) + "x" +
                               std::to_string(grid) + "/sweep";
            int count = grid == 32 ? 1000 : 100;
            run(name.c_str(), [=] { add_to_rows<<<grid, 128>>>(in, (Number *)out, count, width); });
        }
}

// Division and the square root take a slow path for zero. One lane in `every` has it.
template <class Number, bool ROOT>
__global__ void divide(const float *x, float *y, int every, int steps) {
    Number scale = thread_index() % every == 0 ? 0 : x[thread_index()], sum = 0;
    for (int k = 1; k <= steps; k++) sum += ROOT ? sqrt(scale * k) : scale / (Number)(k + 2);
    y[thread_index()] = (float)sum;
}

template <class Number, bool ROOT> void zeros(const char *kind) {
    for (int every : {1, 32, M})
        for (int grid : {32, 4 * K}) {
            std::string name = std::string(kind) + "_zero_in_" + std::to_string(every) + "x" +
                               std::to_string(grid) + "/sweep";
            run(name.c_str(), [=] { divide<Number, ROOT><<<grid, 128>>>(in, out, every, 200); });
        }
}

// One thread in `every` has a long loop, and the others a short one.
__global__ void rarely_long(const float *x, const unsigned *index, float *y, int every, int most) {
    int steps = mix(thread_index() + 1) % every == 0 ? most : 2;
    float sum = 0;
    for (int k = 0; k < steps; k++) sum += x[index[thread_index() + k] % M];
    y[thread_index()] = sum;
}

static void uneven() {
    for (int every : {1000, 30000, 500000})
        for (int most : {200, 5000}) {
            std::string name =
                "long_" + std::to_string(most) + "_in_" + std::to_string(every) + "/sweep";
            run(name.c_str(), [=] { rarely_long<<<8 * K, 256>>>(in, noise, out, every, most); });
        }
}

int main(int argc, char **argv) {
    start(argc, argv);
    uneven();  // first, while --sample-only still runs whole launches
    local_sizes<16>();
    local_sizes<32>();
    local_sizes<64>();
    local_sizes<256>();
    groups<float>("float");
    groups<unsigned>("unsigned");
    rows<float>("float");
    rows<unsigned>("unsigned");
    zeros<float, false>("divide_float");
    zeros<double, false>("divide_double");
    zeros<float, true>("root_float");
    zeros<double, true>("root_double");
    return 0;
}
