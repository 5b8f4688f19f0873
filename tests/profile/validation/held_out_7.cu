// A seventh set of kernels as students write them, committed before being measured or predicted.
#include "cases.h"

using byte = unsigned char;

template <class T> T *zeros(size_t count) {
    return upload<T>(count, [](unsigned) { return T(); });
}

__global__ void add_bias(const float *a, const float *bias, float *b, int rows, int columns) {
    int column = thread_index(), row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        b[row * columns + column] = a[row * columns + column] + bias[column];
}

__global__ void add_bias_swapped(const float *a, const float *bias, float *b, int rows,
                                 int columns) {
    int row = thread_index(), column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        b[row * columns + column] = a[row * columns + column] + bias[column];
}

__global__ void add_bias_by_row(const float *a, const float *bias, float *b, int rows,
                                int columns) {
    int row = thread_index();
    if (row >= rows) return;
    for (int column = 0; column < columns; column++)
        b[row * columns + column] = a[row * columns + column] + bias[column];
}

__global__ void predict_ratings(const int2 *pairs, const float *users, const float *films,
                                float *ratings, int n) {
    int i = thread_index();
    if (i >= n) return;
    float sum = 0;
    for (int k = 0; k < 32; k++) sum += users[pairs[i].x * 32 + k] * films[pairs[i].y * 32 + k];
    ratings[i] = sum;
}

__global__ void predict_ratings_by_warp(const int2 *pairs, const float *users, const float *films,
                                        float *ratings, int n) {
    int i = thread_index() / 32, k = threadIdx.x % 32;
    if (i >= n) return;
    float sum = users[pairs[i].x * 32 + k] * films[pairs[i].y * 32 + k];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    if (k == 0) ratings[i] = sum;
}

__global__ void bootstrap(const float *sample, unsigned size, float *means, int n, int draws) {
    int i = thread_index();
    if (i >= n) return;
    unsigned state = mix(i + 1);
    float sum = 0;
    for (int k = 0; k < draws; k++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        sum += sample[state % size];
    }
    means[i] = sum / draws;
}

__global__ void reverse_complement(const char *strand, char *other, int n) {
    int i = thread_index();
    if (i >= n) return;
    switch (strand[i]) {
    case 'A': other[n - 1 - i] = 'T'; break;
    case 'C': other[n - 1 - i] = 'G'; break;
    case 'G': other[n - 1 - i] = 'C'; break;
    default: other[n - 1 - i] = 'A';
    }
}

__global__ void crc_by_bits(const byte *packets, unsigned *sums, int length, int n) {
    int i = thread_index();
    if (i >= n) return;
    unsigned crc = ~0u;
    for (int k = 0; k < length; k++) {
        crc ^= packets[i * length + k];
        for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xEDB88320 : crc >> 1;
    }
    sums[i] = ~crc;
}

__global__ void crc_by_table(const byte *packets, unsigned *sums, int length, int n) {
    __shared__ unsigned table[256];
    unsigned crc = threadIdx.x;
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xEDB88320 : crc >> 1;
    table[threadIdx.x] = crc;
    __syncthreads();
    int i = thread_index();
    if (i >= n) return;
    crc = ~0u;
    for (int k = 0; k < length; k++) crc = table[(crc ^ packets[i * length + k]) & 255] ^ crc >> 8;
    sums[i] = ~crc;
}

__global__ void green_screen(const uchar3 *front, const uchar3 *back, uchar3 *result, int n) {
    int i = thread_index();
    if (i >= n) return;
    uchar3 p = front[i];
    result[i] = p.y > p.x && p.y > p.z ? back[i] : p;
}

__global__ void gambler(int *rounds, int n, int goal) {
    int i = thread_index();
    if (i >= n) return;
    unsigned long long state = mix(i);
    int money = goal / 2, played = 0;
    for (; money > 0 && money < goal; played++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        money += state >> 63 ? 1 : -1;
    }
    rounds[i] = played;
}

__global__ void common_friends(const int *first, const int *friends, const int2 *pairs, int *counts,
                               int n) {
    int i = thread_index();
    if (i >= n) return;
    int a = first[pairs[i].x], b = first[pairs[i].y], count = 0;
    while (a < first[pairs[i].x + 1] && b < first[pairs[i].y + 1]) {
        if (friends[a] < friends[b]) {
            a++;
        } else if (friends[a] > friends[b]) {
            b++;
        } else {
            count++;
            a++;
            b++;
        }
    }
    counts[i] = count;
}

__global__ void in_polygon(const float2 *points, const float2 *corners, int sides, bool *inside,
                           int n) {
    int i = thread_index();
    if (i >= n) return;
    float2 p = points[i];
    bool odd = false;
    for (int k = 0; k < sides; k++) {
        float2 a = corners[k], b = corners[(k + 1) % sides];
        if ((a.y > p.y) != (b.y > p.y) && p.x < a.x + (b.x - a.x) * (p.y - a.y) / (b.y - a.y))
            odd = !odd;
    }
    inside[i] = odd;
}

template <class T> __global__ void bessel(const T *x, T *y, int n) {
    int i = thread_index();
    if (i >= n) return;
    T sum = 0;
    for (int k = 0; k < 48; k++)
        sum += cos(20 * x[i] * sin((T)3.141592653589793 * (k + (T)0.5) / 48));
    y[i] = sum / 48;
}

__global__ void sinc(const float *x, float *y, int n) {
    int i = thread_index();
    if (i < n) y[i] = sinf(30 * x[i]) / (30 * x[i]);
}

__global__ void sinc_with_literals(const float *x, float *y, int n) {
    int i = thread_index();
    if (i < n) y[i] = sin(30.0 * x[i]) / (30.0 * x[i]);
}

template <class T> __global__ void bond_yields(const T *prices, T *yields, int years, int n) {
    int i = thread_index();
    if (i >= n) return;
    T low = 0, high = 1;
    while (high - low > (T)1e-5) {
        T rate = (low + high) / 2, value = 100;
        for (int year = 0; year < years; year++) value = (value + 5) / (1 + rate);
        if (value > 70 + 50 * prices[i])
            low = rate;
        else
            high = rate;
    }
    yields[i] = low;
}

__global__ void luhn(const unsigned long long *cards, bool *valid, int n) {
    int i = thread_index(), sum = 0, place = 0;
    if (i >= n) return;
    for (unsigned long long rest = cards[i]; rest > 0; rest /= 10, place++) {
        int digit = rest % 10;
        if (place % 2) digit = digit > 4 ? 2 * digit - 9 : 2 * digit;
        sum += digit;
    }
    valid[i] = sum % 10 == 0;
}

__global__ void covariance(const double *data, double *result, int samples, int size) {
    int a = thread_index(), b = blockIdx.y * blockDim.y + threadIdx.y;
    if (a >= size || b > a) return;
    double sum = 0;
    for (int s = 0; s < samples; s++)
        sum += (data[s * size + a] - 0.5) * (data[s * size + b] - 0.5);
    result[a * size + b] = result[b * size + a] = sum / (samples - 1);
}

__global__ void covariance_tiled(const double *data, double *result, int samples, int size) {
    __shared__ double left[16][16], right[16][16];
    if (blockIdx.y > blockIdx.x) return;
    int x = threadIdx.x, y = threadIdx.y, a = thread_index(), b = blockIdx.y * 16 + y;
    double sum = 0;
    for (int from = 0; from < samples; from += 16) {
        left[y][x] = data[(from + y) * size + a] - 0.5;
        right[y][x] = data[(from + y) * size + blockIdx.y * 16 + x] - 0.5;
        __syncthreads();
        for (int s = 0; s < 16; s++) sum += left[s][x] * right[s][y];
        __syncthreads();
    }
    if (b <= a) result[a * size + b] = result[b * size + a] = sum / (samples - 1);
}

__global__ void dice(unsigned long long *counts, int rolls) {
    unsigned state = thread_index() * rolls;
    for (int k = 0; k < rolls; k++, state++)
        atomicAdd(&counts[mix(state) % 6 + mix(~state) % 6], 1);
}

__global__ void dice_shared(unsigned long long *counts, int rolls) {
    __shared__ unsigned own[11];
    if (threadIdx.x < 11) own[threadIdx.x] = 0;
    __syncthreads();
    unsigned state = thread_index() * rolls;
    for (int k = 0; k < rolls; k++, state++) atomicAdd(&own[mix(state) % 6 + mix(~state) % 6], 1);
    __syncthreads();
    if (threadIdx.x < 11) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

__global__ void dice_local(unsigned long long *counts, int rolls) {
    unsigned own[11] = {}, state = thread_index() * rolls;
    for (int k = 0; k < rolls; k++, state++) own[mix(state) % 6 + mix(~state) % 6]++;
    for (int sum = 0; sum < 11; sum++) atomicAdd(&counts[sum], own[sum]);
}

__global__ void spectrum(const float *energies, const float *weights, float *bins, int n) {
    int i = thread_index();
    if (i < n) atomicAdd(&bins[min((int)(-60 * logf(energies[i])), 511)], weights[i]);
}

__global__ void spectrum_shared(const float *energies, const float *weights, float *bins, int n) {
    __shared__ float own[512];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[min((int)(-60 * logf(energies[i])), 511)], weights[i]);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void spring_forces(const float2 *nodes, float2 *forces, int side) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, a = y * side + x;
    if (x >= side - 1 || y >= side - 1) return;
    for (int k = 0; k < 2; k++) {
        int b = k == 0 ? a + 1 : a + side;
        float dx = nodes[b].x - nodes[a].x, dy = nodes[b].y - nodes[a].y;
        float pull = 1 - 0.5f / sqrtf(dx * dx + dy * dy + 1e-6f);
        atomicAdd(&forces[a].x, pull * dx);
        atomicAdd(&forces[a].y, pull * dy);
        atomicAdd(&forces[b].x, -pull * dx);
        atomicAdd(&forces[b].y, -pull * dy);
    }
}

__global__ void fill(int *values, int value, int n) {
    if (thread_index() < n) values[thread_index()] = value;
}

__global__ void depth_buffer(const float3 *points, int *depths, int width, int height, int n) {
    int i = thread_index();
    if (i >= n) return;
    int x = (int)(points[i].x * (width - 1)), y = (int)(points[i].y * (height - 1));
    atomicMin(&depths[y * width + x], (int)(points[i].z * 65535));
}

__global__ void anagrams(const char *first, const char *second, bool *same, int length, int n) {
    int i = thread_index();
    if (i >= n) return;
    int balance[26] = {};
    for (int k = 0; k < length; k++) {
        balance[first[i * length + k] - 'a']++;
        balance[second[i * length + k] - 'a']--;
    }
    bool equal = true;
    for (int letter = 0; letter < 26; letter++) equal = equal && balance[letter] == 0;
    same[i] = equal;
}

__global__ void queens(int *solutions, int size) {
    int column[12], row = 0, count = 0, code = thread_index();
    for (; row < 4; row++, code /= size) column[row] = code % size;
    for (int a = 1; a < 4; a++)
        for (int b = 0; b < a; b++)
            if (column[a] == column[b] || abs(column[a] - column[b]) == a - b) row = 0;
    column[4] = -1;
    while (row >= 4) {
        if (++column[row] == size) {
            row--;
            continue;
        }
        bool safe = true;
        for (int b = 0; b < row && safe; b++)
            safe = column[b] != column[row] && abs(column[b] - column[row]) != row - b;
        if (safe && row == size - 1)
            count++;
        else if (safe)
            column[++row] = -1;
    }
    solutions[thread_index()] = count;
}

__global__ void rc4(const byte *keys, const byte *messages, byte *result, int length, int n) {
    int t = thread_index();
    if (t >= n) return;
    byte s[256];
    for (int i = 0; i < 256; i++) s[i] = i;
    for (int i = 0, j = 0; i < 256; i++) {
        j = (j + s[i] + keys[t * 8 + i % 8]) % 256;
        byte held = s[i];
        s[i] = s[j];
        s[j] = held;
    }
    for (int k = 0, i = 0, j = 0; k < length; k++) {
        i = (i + 1) % 256;
        j = (j + s[i]) % 256;
        byte held = s[i];
        s[i] = s[j];
        s[j] = held;
        result[t * length + k] = messages[t * length + k] ^ s[(s[i] + s[j]) % 256];
    }
}

__global__ void autocorrelation(const float *frames, float *result, int n) {
    int i = thread_index();
    if (i >= n) return;
    float frame[400];
    for (int k = 0; k < 400; k++) frame[k] = frames[i * 400 + k] - 0.5f;
    for (int lag = 0; lag < 32; lag++) {
        float sum = 0;
        for (int k = lag; k < 400; k++) sum += frame[k] * frame[k - lag];
        result[i * 32 + lag] = sum;
    }
}

__global__ void autocorrelation_shared(const float *frames, float *result) {
    __shared__ float frame[400];
    int lag = threadIdx.x;
    for (int k = lag; k < 400; k += 32) frame[k] = frames[blockIdx.x * 400 + k] - 0.5f;
    __syncthreads();
    float sum = 0;
    for (int k = lag; k < 400; k++) sum += frame[k] * frame[k - lag];
    result[blockIdx.x * 32 + lag] = sum;
}

__device__ float cosine_basis(int frequency, int at) {
    return (frequency ? 0.5f : 0.35355339f) * cosf((2 * at + 1) * frequency * 3.14159265f / 16);
}

__global__ void dct(const float *image, float *result, int width) {
    float sum = 0;
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            sum += image[(blockIdx.y * 8 + y) * width + blockIdx.x * 8 + x] *
                   cosine_basis(threadIdx.x, x) * cosine_basis(threadIdx.y, y);
    result[(blockIdx.y * 8 + threadIdx.y) * width + thread_index()] = sum;
}

__global__ void dct_shared(const float *image, float *result, int width) {
    __shared__ float tile[8][8], basis[8][8], rows[8][8];
    int x = threadIdx.x, y = threadIdx.y, i = (blockIdx.y * 8 + y) * width + thread_index();
    tile[y][x] = image[i];
    basis[y][x] = cosine_basis(y, x);
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 8; k++) sum += tile[y][k] * basis[x][k];
    rows[y][x] = sum;
    __syncthreads();
    sum = 0;
    for (int k = 0; k < 8; k++) sum += rows[k][x] * basis[y][k];
    result[i] = sum;
}

__global__ void drawdowns(const float *prices, float *falls) {
    __shared__ float peak[1024];
    int t = threadIdx.x;
    peak[t] = prices[thread_index()];
    for (int reach = 1; reach < blockDim.x; reach *= 2) {
        __syncthreads();
        float earlier = t >= reach ? peak[t - reach] : 0;
        __syncthreads();
        peak[t] = fmaxf(peak[t], earlier);
    }
    falls[thread_index()] = 1 - prices[thread_index()] / peak[t];
}

__global__ void drawdowns_in_turn(const float *prices, float *falls, int days) {
    float peak = 0;
    for (int i = blockIdx.x * days; i < (blockIdx.x + 1) * days; i++) {
        peak = fmaxf(peak, prices[i]);
        falls[i] = 1 - prices[i] / peak;
    }
}

__global__ void clip(const short *samples, short *result, int n, int gain) {
    int i = thread_index();
    if (i < n) result[i] = max(-32768, min(32767, samples[i] * gain));
}

static int2 *random_pairs(int count, unsigned left, unsigned right) {
    return upload<int2>(
        count, [=](unsigned i) { return make_int2(mix(2 * i) % left, mix(2 * i + 1) % right); });
}

static void memory() {
    float *bias = upload<float>(2500, uniform);
    dim3 tile(16, 16);
    run("bias/columns", [=] { add_bias<<<dim3(157, 375), tile>>>(in, bias, out, 6000, 2500); });
    run("bias/swapped",
        [=] { add_bias_swapped<<<dim3(375, 157), tile>>>(in, bias, out, 6000, 2500); });
    run("bias/rows", [=] { add_bias_by_row<<<47, 128>>>(in, bias, out, 6000, 2500); });
    int2 *pairs = random_pairs(M, 480000, 18000);
    run("ratings/thread", [=] { predict_ratings<<<4 * K, 256>>>(pairs, in, in + 16 * M, out, M); });
    run("ratings/warp",
        [=] { predict_ratings_by_warp<<<128 * K, 256>>>(pairs, in, in + 16 * M, out, M); });
    run("bootstrap_1k/thread", [] { bootstrap<<<79, 128>>>(in, 1000, out, 10000, 1000); });
    run("bootstrap_25m/thread", [] { bootstrap<<<391, 256>>>(in, 25000000, out, 100000, 100); });
}

static void bytes() {
    int n = 25000000, pixels = 2560 * 1440;
    char *strand = upload<char>(n, [](unsigned i) { return "ACGT"[mix(i) % 4]; });
    run("complement/switch",
        [=] { reverse_complement<<<blocks(n, 256), 256>>>(strand, (char *)out, n); });
    run("crc/bits", [] { crc_by_bits<<<391, 256>>>((byte *)noise, (unsigned *)out, 200, 100000); });
    run("crc/table",
        [] { crc_by_table<<<391, 256>>>((byte *)noise, (unsigned *)out, 200, 100000); });
    uchar3 *back = (uchar3 *)upload<byte>(3 * pixels, mix);
    run("green_screen/pixel", [=] {
        green_screen<<<blocks(pixels, 256), 256>>>((uchar3 *)noise, back, (uchar3 *)out, pixels);
    });
}

static void uneven() {
    int *whole = (int *)out;
    run("gambler/thread", [=] { gambler<<<782, 256>>>(whole, 200000, 40); });
    // Most people have up to 40 friends and one in 100 up to 1000; each list is sorted.
    int people = 100000;
    std::vector<int> starts{0}, lists;
    for (int person = 0; person < people; person++) {
        int count = 1 + mix(person + M) % (mix(person) % 100 == 0 ? 1000 : 40),
            gap = people / count;
        for (int k = 0; k < count; k++) lists.push_back(k * gap + mix(lists.size()) % gap);
        starts.push_back(lists.size());
    }
    int *first = upload<int>(starts.size(), [&](unsigned i) { return starts[i]; });
    int *friends = upload<int>(lists.size(), [&](unsigned i) { return lists[i]; });
    int2 *pairs = random_pairs(500000, people, people);
    run("friends/thread",
        [=] { common_friends<<<1954, 256>>>(first, friends, pairs, whole, 500000); });
    float2 *corners = upload<float2>(60, [](unsigned i) {
        float radius = 0.2f + 0.3f * uniform(i), angle = 6.2831853f * i / 60;
        return make_float2(0.5f + radius * cosf(angle), 0.5f + radius * sinf(angle));
    });
    run("polygon/thread",
        [=] { in_polygon<<<4 * K, 256>>>((float2 *)in, corners, 60, (bool *)out, M); });
}

static void arithmetic() {
    double *answers = (double *)out;
    run("bessel/float", [] { bessel<<<2 * K, 256>>>(in, out, M / 2); });
    run("bessel/double", [=] { bessel<<<2 * K, 256>>>(doubles, answers, M / 2); });
    run("sinc/float", [] { sinc<<<24 * K, 256>>>(in, out, 6 * M); });
    run("sinc/literals", [] { sinc_with_literals<<<24 * K, 256>>>(in, out, 6 * M); });
    run("yields/float", [] { bond_yields<<<1172, 256>>>(in, out, 10, 300000); });
    run("yields/double", [=] { bond_yields<<<1172, 256>>>(doubles, answers, 10, 300000); });
    auto *cards = upload<unsigned long long>(
        3 * M, [](unsigned i) { return 4000000000000000ull + mix(i) * 200003ull; });
    run("luhn/thread", [=] { luhn<<<12 * K, 256>>>(cards, (bool *)out, 3 * M); });
    dim3 tiles(32, 32), tile(16, 16);
    run("covariance/naive", [=] { covariance<<<tiles, tile>>>(doubles, answers, 2000, 512); });
    run("covariance/tiled",
        [=] { covariance_tiled<<<tiles, tile>>>(doubles, answers, 2000, 512); });
}

static void atomics() {
    auto *counts = zeros<unsigned long long>(11);
    run("dice/global", [=] { dice<<<40, 256>>>(counts, 200); });
    run("dice/shared", [=] { dice_shared<<<40, 256>>>(counts, 200); });
    run("dice/local", [=] { dice_local<<<40, 256>>>(counts, 200); });
    float *bins = zeros<float>(512);
    run("spectrum/global", [=] { spectrum<<<6 * K, 512>>>(in, in + 4 * M, bins, 3 * M); });
    run("spectrum/shared", [=] { spectrum_shared<<<200, 512>>>(in, in + 4 * M, bins, 3 * M); });
    float2 *forces = zeros<float2>(1000 * 1000);
    run("springs/atomic",
        [=] { spring_forces<<<dim3(32, 125), dim3(32, 8)>>>((float2 *)in, forces, 1000); });
    run("depths/atomic", [] {
        fill<<<3600, 256>>>((int *)out, 65536, 1280 * 720);
        depth_buffer<<<20 * K, 256>>>((float3 *)in, (int *)out, 1280, 720, 5 * M);
    });
}

static void local_and_shared() {
    char *words = upload<char>(20 * M, [](unsigned i) { return (char)('a' + mix(i) % 26); });
    run("anagrams/local",
        [=] { anagrams<<<4 * K, 256>>>(words, words + 10 * M, (bool *)out, 10, M); });
    run("queens/local", [] { queens<<<100, 100>>>((int *)out, 10); });
    run("rc4/local",
        [=] { rc4<<<782, 128>>>((byte *)noise, (byte *)words, (byte *)out, 64, 100000); });
    run("autocorrelation/local", [] { autocorrelation<<<313, 64>>>(in, out, 20000); });
    run("autocorrelation/shared", [] { autocorrelation_shared<<<20000, 32>>>(in, out); });
    run("dct/naive", [] { dct<<<dim3(256, 192), dim3(8, 8)>>>(in, out, 2048); });
    run("dct/shared", [] { dct_shared<<<dim3(256, 192), dim3(8, 8)>>>(in, out, 2048); });
}

static void grids() {
    run("drawdowns/scan", [] { drawdowns<<<3000, 1000>>>(in, out); });
    run("drawdowns/blocks_of_1", [] { drawdowns_in_turn<<<3000, 1>>>(in, out, 1000); });
    run("drawdowns_1/scan", [] { drawdowns<<<1, 1000>>>(in, out); });
    run("clip_2k/tiny", [] { clip<<<8, 256>>>((short *)noise, (short *)out, 2048, 2); });
    run("clip_30m/blocks_of_32",
        [] { clip<<<937500, 32>>>((short *)noise, (short *)out, 30000000, 2); });
}

int main(int argc, char **argv) {
    start(argc, argv);
    memory();
    bytes();
    uneven();
    arithmetic();
    atomics();
    local_and_shared();
    grids();
    return 0;
}
