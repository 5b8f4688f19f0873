// A tenth set of kernels as students write them, committed before they were measured or predicted.
#include "cases.h"

using byte = unsigned char;

constexpr float PI = 3.14159265f;

__device__ int row_index() { return (int)(blockIdx.y * blockDim.y + threadIdx.y); }

__device__ float next_uniform(unsigned &state) {
    state = state * 1664525u + 1013904223u;
    return (state >> 8) / 16777216.0f;
}

// Strided and random access

__constant__ int FLOW_X[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant__ int FLOW_Y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};

__global__ void stream_cells(const float *f, float *next, int n) {
    int x = thread_index(), y = row_index();
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    for (int d = 0; d < 9; d++)
        next[(y * n + x) * 9 + d] = f[((y - FLOW_Y[d]) * n + x - FLOW_X[d]) * 9 + d];
}

__global__ void stream_planes(const float *f, float *next, int n) {
    int x = thread_index(), y = row_index();
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    for (int d = 0; d < 9; d++)
        next[(d * n + y) * n + x] = f[(d * n + y - FLOW_Y[d]) * n + x - FLOW_X[d]];
}

constexpr int BONES = 60;

struct Vertex {
    float x, y, z;
    int bone[2];
    float weight[2];
};

__device__ float3 posed(Vertex v, const float *bones) {
    float3 p = {0, 0, 0};
    for (int k = 0; k < 2; k++) {
        const float *m = bones + 12 * v.bone[k];
        p.x += v.weight[k] * (m[0] * v.x + m[1] * v.y + m[2] * v.z + m[3]);
        p.y += v.weight[k] * (m[4] * v.x + m[5] * v.y + m[6] * v.z + m[7]);
        p.z += v.weight[k] * (m[8] * v.x + m[9] * v.y + m[10] * v.z + m[11]);
    }
    return p;
}

__global__ void skin(const Vertex *mesh, const float *bones, float3 *result, int n) {
    int i = thread_index();
    if (i < n) result[i] = posed(mesh[i], bones);
}

__global__ void skin_shared(const Vertex *mesh, const float *bones, float3 *result, int n) {
    __shared__ float matrices[12 * BONES];
    for (int k = threadIdx.x; k < 12 * BONES; k += blockDim.x) matrices[k] = bones[k];
    __syncthreads();
    int i = thread_index();
    if (i < n) result[i] = posed(mesh[i], matrices);
}

__global__ void range_minima(const float *x, const int *first, const int *length, float *least,
                             int queries) {
    int q = thread_index();
    if (q >= queries) return;
    float best = x[first[q]];
    for (int k = 1; k < length[q]; k++) best = fminf(best, x[first[q] + k]);
    least[q] = best;
}

__global__ void range_minima_by_warp(const float *x, const int *first, const int *length,
                                     float *least, int queries) {
    int q = thread_index() / 32, lane = threadIdx.x % 32;
    if (q >= queries) return;
    float best = 1e30f;
    for (int k = lane; k < length[q]; k += 32) best = fminf(best, x[first[q] + k]);
    for (int step = 16; step > 0; step /= 2) best = fminf(best, __shfl_down_sync(~0u, best, step));
    if (lane == 0) least[q] = best;
}

__global__ void pack_triangle_by_row(const float *a, float *packed, int n) {
    int row = thread_index();
    if (row >= n) return;
    for (int c = 0; c <= row; c++) packed[row * (row + 1) / 2 + c] = a[row * n + c];
}

__global__ void pack_triangle(const float *a, float *packed, int n) {
    int c = thread_index(), row = row_index();
    if (row < n && c <= row) packed[row * (row + 1) / 2 + c] = a[row * n + c];
}

// Bytes

__device__ int fitter_of_two(const float *fitness, const unsigned *draws, int population) {
    int a = draws[0] % population, b = draws[1] % population;
    return fitness[a] > fitness[b] ? a : b;
}

__global__ void breed(const byte *parents, const float *fitness, const unsigned *draws,
                      byte *children, int population, int genes) {
    int child = thread_index();
    if (child >= population) return;
    int mother = fitter_of_two(fitness, draws + 5 * child, population);
    int father = fitter_of_two(fitness, draws + 5 * child + 2, population);
    int cut = draws[5 * child + 4] % genes;
    for (int g = 0; g < genes; g++)
        children[child * genes + g] = parents[(g < cut ? mother : father) * genes + g];
}

__global__ void breed_by_block(const byte *parents, const float *fitness, const unsigned *draws,
                               byte *children, int population, int genes) {
    __shared__ int mother, father, cut;
    int child = blockIdx.x, g = threadIdx.x;
    if (g == 0) {
        mother = fitter_of_two(fitness, draws + 5 * child, population);
        father = fitter_of_two(fitness, draws + 5 * child + 2, population);
        cut = draws[5 * child + 4] % genes;
    }
    __syncthreads();
    if (g < genes) children[child * genes + g] = parents[(g < cut ? mother : father) * genes + g];
}

template <class T> __global__ void raid_parity(const T *data, T *parity, int n, int disks) {
    int i = thread_index();
    if (i >= n) return;
    T sum = 0;
    for (int d = 0; d < disks; d++) sum ^= data[d * n + i];
    parity[i] = sum;
}

__device__ byte paeth_residual(const byte *image, int x, int y, int pitch) {
    int left = x >= 3 ? image[y * pitch + x - 3] : 0;
    int up = y > 0 ? image[(y - 1) * pitch + x] : 0;
    int corner = x >= 3 && y > 0 ? image[(y - 1) * pitch + x - 3] : 0;
    int p = left + up - corner, a = abs(p - left), b = abs(p - up), c = abs(p - corner);
    int guess = a <= b && a <= c ? left : b <= c ? up : corner;
    return (byte)(image[y * pitch + x] - guess);
}

__global__ void png_filter(const byte *image, byte *result, int pitch, int height) {
    int x = thread_index(), y = row_index();
    if (x < pitch && y < height) result[y * pitch + x] = paeth_residual(image, x, y, pitch);
}

__global__ void png_filter_by_row(const byte *image, byte *result, int pitch, int height) {
    int y = thread_index();
    if (y >= height) return;
    for (int x = 0; x < pitch; x++) result[y * pitch + x] = paeth_residual(image, x, y, pitch);
}

__constant__ char SOUNDS[] = "01230120022455012623010202";

__global__ void soundex(const char *names, char *codes, int n) {
    int i = thread_index();
    if (i >= n) return;
    const char *name = names + 20 * i;
    char *code = codes + 4 * i, last = SOUNDS[name[0] - 'a'];
    int length = 1;
    code[0] = name[0] - 'a' + 'A';
    for (int k = 1; name[k] && length < 4; k++) {
        char sound = SOUNDS[name[k] - 'a'];
        if (sound != '0' && sound != last) code[length++] = sound;
        if (name[k] != 'h' && name[k] != 'w') last = sound;
    }
    while (length < 4) code[length++] = '0';
}

// Divergence and uneven work

__device__ int draw_until(int target, unsigned &state) {
    int total = 0, aces = 0;
    while (total < target) {
        int card = min(1 + (int)(13 * next_uniform(state)), 10);
        if (card == 1) {
            card = 11;
            aces++;
        }
        total += card;
        if (total > 21 && aces > 0) {
            total -= 10;
            aces--;
        }
    }
    return total;
}

__global__ void blackjack(const unsigned *seeds, int *winnings, int hands) {
    unsigned state = seeds[thread_index()];
    int money = 0;
    for (int h = 0; h < hands; h++) {
        int player = draw_until(15, state);
        if (player > 21) {
            money--;
            continue;
        }
        int dealer = draw_until(17, state);
        if (dealer > 21 || player > dealer)
            money++;
        else if (player < dealer)
            money--;
    }
    winnings[thread_index()] = money;
}

struct Disc {
    int x, y, radius;
};

__global__ void paint_discs(const Disc *discs, byte *canvas, int count, int n) {
    if (thread_index() >= count) return;
    Disc d = discs[thread_index()];
    for (int y = max(d.y - d.radius, 0); y <= min(d.y + d.radius, n - 1); y++)
        for (int x = max(d.x - d.radius, 0); x <= min(d.x + d.radius, n - 1); x++)
            if ((x - d.x) * (x - d.x) + (y - d.y) * (y - d.y) <= d.radius * d.radius)
                canvas[y * n + x] = 255;
}

__global__ void paint_discs_by_block(const Disc *discs, byte *canvas, int n) {
    Disc d = discs[blockIdx.x];
    int top = max(d.y - d.radius, 0), left = max(d.x - d.radius, 0);
    for (int y = top + threadIdx.y; y <= min(d.y + d.radius, n - 1); y += blockDim.y)
        for (int x = left + threadIdx.x; x <= min(d.x + d.radius, n - 1); x += blockDim.x)
            if ((x - d.x) * (x - d.x) + (y - d.y) * (y - d.y) <= d.radius * d.radius)
                canvas[y * n + x] = 255;
}

__global__ void pythagorean_triples(int *counts, int n) {
    int c = thread_index() + 1, found = 0;
    if (c > n) return;
    for (int a = 1; 2 * a * a < c * c; a++) {
        int b = (int)(sqrtf((float)(c * c - a * a)) + 0.5f);
        if (a * a + b * b == c * c) found++;
    }
    counts[c - 1] = found;
}

__global__ void points_in_ball(const unsigned *seeds, float *points, int n) {
    int i = thread_index();
    if (i >= n) return;
    unsigned state = seeds[i];
    float p[5], square;
    do {
        square = 0;
        for (int d = 0; d < 5; d++) {
            p[d] = 2 * next_uniform(state) - 1;
            square += p[d] * p[d];
        }
    } while (square > 1);
    for (int d = 0; d < 5; d++) points[5 * i + d] = p[d];
}

// Division, sines and doubles

constexpr int ANGLES = 180;

__device__ float detector(const float *readings, float place, int width) {
    int at = (int)floorf(place);
    if (at < 0 || at >= width - 1) return 0;
    return readings[at] + (place - at) * (readings[at + 1] - readings[at]);
}

template <bool FAST> __global__ void back_project(const float *sinogram, float *image, int n) {
    int x = thread_index(), y = row_index();
    float sum = 0;
    for (int a = 0; a < ANGLES; a++) {
        float angle = a * PI / ANGLES;
        float c = FAST ? __cosf(angle) : cosf(angle), s = FAST ? __sinf(angle) : sinf(angle);
        sum += detector(sinogram + a * n, (x - n / 2) * c + (y - n / 2) * s + n / 2, n);
    }
    image[y * n + x] = sum / ANGLES;
}

__global__ void back_project_shared(const float *sinogram, float *image, int n) {
    __shared__ float c[ANGLES], s[ANGLES];
    int x = thread_index(), y = row_index(), t = threadIdx.y * blockDim.x + threadIdx.x;
    if (t < ANGLES) sincosf(t * PI / ANGLES, &s[t], &c[t]);
    __syncthreads();
    float sum = 0;
    for (int a = 0; a < ANGLES; a++)
        sum += detector(sinogram + a * n, (x - n / 2) * c[a] + (y - n / 2) * s[a] + n / 2, n);
    image[y * n + x] = sum / ANGLES;
}

template <class T> __global__ void mercator(const T *latitude, const T *longitude, T *xy, int n) {
    int i = thread_index();
    if (i >= n) return;
    const T pi = (T)3.141592653589793, radius = 6378137, e = (T)0.0818191908;
    T phi = latitude[i] * pi / 180, s = e * sin(phi);
    xy[2 * i] = radius * longitude[i] * pi / 180;
    xy[2 * i + 1] = radius * log(tan(pi / 4 + phi / 2) * pow((1 - s) / (1 + s), e / 2));
}

__global__ void rgb_to_hsv(const uchar3 *pixels, float3 *hsv, int n) {
    int i = thread_index();
    if (i >= n) return;
    float r = pixels[i].x / 255.0f, g = pixels[i].y / 255.0f, b = pixels[i].z / 255.0f;
    float high = fmaxf(r, fmaxf(g, b)), range = high - fminf(r, fminf(g, b)), hue;
    if (range == 0)
        hue = 0;
    else if (high == r)
        hue = fmodf((g - b) / range + 6, 6);
    else if (high == g)
        hue = (b - r) / range + 2;
    else
        hue = (r - g) / range + 4;
    hsv[i] = make_float3(60 * hue, high > 0 ? range / high : 0, high);
}

__global__ void window_hashes(const byte *text, int *hashes, int n, int window, int prime) {
    int i = thread_index();
    if (i + window > n) return;
    long long hash = 0;
    for (int k = 0; k < window; k++) hash = (hash * 257 + text[i + k]) % prime;
    hashes[i] = (int)hash;
}

__global__ void hilbert_product(const double *x, double *y, int n) {
    int i = thread_index();
    if (i >= n) return;
    double sum = 0;
    for (int j = 0; j < n; j++) sum += x[j] / (i + j + 1);
    y[i] = sum;
}

__global__ void hilbert_product_by_block(const double *x, double *y, int n) {
    __shared__ double partial[128];
    int i = blockIdx.x, t = threadIdx.x;
    double sum = 0;
    for (int j = t; j < n; j += 128) sum += x[j] / (i + j + 1);
    partial[t] = sum;
    __syncthreads();
    for (int step = 1; step < 128; step *= 2) {
        if (t % (2 * step) == 0) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0) y[i] = partial[0];
}

__global__ void romberg_erf(const double *limits, double *result, int n, int levels) {
    int i = thread_index();
    if (i >= n) return;
    double table[8][8], h = 3 * limits[i];
    table[0][0] = h / 2 * (1 + exp(-h * h));
    for (int k = 1; k < levels; k++) {
        h /= 2;
        double sum = 0, power = 4;
        for (int j = 1; j < 1 << k; j += 2) sum += exp(-(j * h) * (j * h));
        table[k][0] = table[k - 1][0] / 2 + h * sum;
        for (int j = 1; j <= k; j++, power *= 4)
            table[k][j] = table[k][j - 1] + (table[k][j - 1] - table[k - 1][j - 1]) / (power - 1);
    }
    result[i] = 1.1283791670955126 * table[levels - 1][levels - 1];
}

// Atomics

constexpr int CLASSES = 4, QUESTIONS = 12, ANSWERS = 5, TALLIES = CLASSES * QUESTIONS * ANSWERS;

__global__ void train_bayes(const byte *answers, const byte *labels, int *counts, int n) {
    int i = thread_index();
    if (i >= n) return;
    for (int q = 0; q < QUESTIONS; q++)
        atomicAdd(&counts[(labels[i] * QUESTIONS + q) * ANSWERS + answers[i * QUESTIONS + q]], 1);
}

__global__ void train_bayes_shared(const byte *answers, const byte *labels, int *counts, int n) {
    __shared__ int mine[TALLIES];
    if (threadIdx.x < TALLIES) mine[threadIdx.x] = 0;
    __syncthreads();
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x)
        for (int q = 0; q < QUESTIONS; q++)
            atomicAdd(&mine[(labels[i] * QUESTIONS + q) * ANSWERS + answers[i * QUESTIONS + q]], 1);
    __syncthreads();
    if (threadIdx.x < TALLIES) atomicAdd(&counts[threadIdx.x], mine[threadIdx.x]);
}

constexpr int BASINS = 400;

__global__ void basin_rain(const float *rain, const int *basin, float *totals, int n) {
    int i = thread_index();
    if (i < n) atomicAdd(&totals[basin[i]], rain[i]);
}

__global__ void basin_rain_shared(const float *rain, const int *basin, float *totals, int n) {
    __shared__ float mine[BASINS];
    for (int b = threadIdx.x; b < BASINS; b += blockDim.x) mine[b] = 0;
    __syncthreads();
    int i = thread_index();
    if (i < n) atomicAdd(&mine[basin[i]], rain[i]);
    __syncthreads();
    for (int b = threadIdx.x; b < BASINS; b += blockDim.x)
        if (mine[b] > 0) atomicAdd(&totals[b], mine[b]);
}

__global__ void basin_rain_in_runs(const float *rain, const int *basin, float *totals, int n,
                                   int each) {
    int first = thread_index() * each;
    if (first >= n) return;
    int current = basin[first];
    float sum = 0;
    for (int i = first; i < min(first + each, n); i++) {
        if (basin[i] != current) {
            atomicAdd(&totals[current], sum);
            current = basin[i];
            sum = 0;
        }
        sum += rain[i];
    }
    atomicAdd(&totals[current], sum);
}

__global__ void winning_bids(const int *lot, const int *cents, unsigned long long *best, int n) {
    int i = thread_index();
    if (i < n) atomicMax(&best[lot[i]], (unsigned long long)cents[i] << 32 | (unsigned)i);
}

__global__ void embedding_gradient(const float *upstream, const int *tokens, float *gradient,
                                   int width) {
    for (int c = threadIdx.x; c < width; c += blockDim.x)
        atomicAdd(&gradient[tokens[blockIdx.x] * width + c], upstream[blockIdx.x * width + c]);
}

// Local arrays

__global__ void bowling(const unsigned *seeds, int *scores, int n) {
    int i = thread_index();
    if (i >= n) return;
    unsigned state = seeds[i];
    int rolls[24], count = 0, score = 0;
    for (int frame = 0; frame < 12; frame++) {
        int first = min((int)(14 * next_uniform(state)), 10);
        rolls[count++] = first;
        if (first < 10) rolls[count++] = (int)((11 - first) * next_uniform(state));
    }
    for (int frame = 0, at = 0; frame < 10; frame++) {
        int two = rolls[at] + rolls[at + 1];
        score += rolls[at] == 10 || two == 10 ? two + rolls[at + 2] : two;
        at += rolls[at] == 10 ? 1 : 2;
    }
    scores[i] = score;
}

template <int LINES>
__global__ void cache_hits(const unsigned *traces, int *hits, int n, int length) {
    int i = thread_index();
    if (i >= n) return;
    int tags[LINES], count = 0;
    for (int line = 0; line < LINES; line++) tags[line] = -1;
    for (int k = 0; k < length; k++) {
        int address = traces[k * n + i] % (3 * LINES);
        if (tags[address % LINES] == address / LINES)
            count++;
        else
            tags[address % LINES] = address / LINES;
    }
    hits[i] = count;
}

__global__ void factorial_digit_sums(const unsigned *numbers, int *sums, int n) {
    int i = thread_index();
    if (i >= n) return;
    int digits[160], length = 1, last = 20 + numbers[i] % 81, sum = 0;  // 100! has 158 digits
    digits[0] = 1;
    for (int factor = 2; factor <= last; factor++) {
        int carry = 0;
        for (int d = 0; d < length; d++) {
            carry += digits[d] * factor;
            digits[d] = carry % 10;
            carry /= 10;
        }
        for (; carry > 0; carry /= 10) digits[length++] = carry % 10;
    }
    for (int d = 0; d < length; d++) sum += digits[d];
    sums[i] = sum;
}

// Shared memory and barriers

__global__ void matrix_chain(const int *sizes, int *tables, int *costs) {
    const int *size = sizes + 65 * blockIdx.x;
    int *cost = tables + 64 * 64 * blockIdx.x, i = threadIdx.x;
    cost[i * 64 + i] = 0;
    for (int span = 1; span < 64; span++) {
        __syncthreads();
        int j = i + span, best = 1 << 30;
        if (j < 64) {
            for (int k = i; k < j; k++)
                best = min(best, cost[i * 64 + k] + cost[(k + 1) * 64 + j] +
                                     size[i] * size[k + 1] * size[j + 1]);
            cost[i * 64 + j] = best;
        }
    }
    if (i == 0) costs[blockIdx.x] = cost[63];
}

__global__ void matrix_chain_shared(const int *sizes, int *costs) {
    __shared__ int size[65], cost[64][64];
    int i = threadIdx.x;
    for (int k = i; k < 65; k += 64) size[k] = sizes[65 * blockIdx.x + k];
    cost[i][i] = 0;
    for (int span = 1; span < 64; span++) {
        __syncthreads();
        int j = i + span, best = 1 << 30;
        if (j < 64) {
            for (int k = i; k < j; k++)
                best = min(best, cost[i][k] + cost[k + 1][j] + size[i] * size[k + 1] * size[j + 1]);
            cost[i][j] = best;
        }
    }
    if (i == 0) costs[blockIdx.x] = cost[0][63];
}

__global__ void ising(const unsigned *seeds, int *magnetism, int sweeps) {
    __shared__ int spin[32][32], total;
    int x = threadIdx.x, y = threadIdx.y;
    unsigned state = seeds[blockIdx.x * 1024 + y * 32 + x];
    float temperature = 1.5f + 2.0f * blockIdx.x / gridDim.x;
    spin[y][x] = next_uniform(state) < 0.5f ? 1 : -1;
    if (x == 0 && y == 0) total = 0;
    __syncthreads();
    for (int step = 0; step < 2 * sweeps; step++) {
        if ((x + y) % 2 == step % 2) {
            int around = spin[y][(x + 1) % 32] + spin[y][(x + 31) % 32] + spin[(y + 1) % 32][x] +
                         spin[(y + 31) % 32][x];
            int change = 2 * spin[y][x] * around;
            if (change <= 0 || next_uniform(state) < expf(-change / temperature))
                spin[y][x] = -spin[y][x];
        }
        __syncthreads();
    }
    atomicAdd(&total, spin[y][x]);
    __syncthreads();
    if (x == 0 && y == 0) magnetism[blockIdx.x] = total;
}

__global__ void merge_sort_tiles(const float *x, float *sorted) {
    __shared__ float buffers[2][512];
    float *from = buffers[0], *to = buffers[1];
    int t = threadIdx.x;
    for (int k = t; k < 512; k += 256) from[k] = x[blockIdx.x * 512 + k];
    __syncthreads();
    for (int width = 1; width < 512; width *= 2) {
        int first = 2 * width * t, middle = first + width, end = middle + width;
        if (first < 512)
            for (int k = first, a = first, b = middle; k < end; k++)
                to[k] = a < middle && (b == end || from[a] <= from[b]) ? from[a++] : from[b++];
        __syncthreads();
        float *other = from;
        from = to;
        to = other;
    }
    for (int k = t; k < 512; k += 256) sorted[blockIdx.x * 512 + k] = from[k];
}

// Tiny and huge grids

__global__ void thermostat(const float *outside, float *inside, int minutes) {
    float temperature = 15, integral = 0;
    for (int t = 0; t < minutes; t++) {
        float error = 20 - temperature;
        integral += error;
        float heat = fminf(fmaxf(0.4f * error + 0.01f * integral, 0), 2);
        temperature += heat - 0.05f * (temperature - 10 * outside[t]);
        inside[t] = temperature;
    }
}

__global__ void league_points(const unsigned *goals, int *points, int teams) {
    int team = threadIdx.x, sum = 0;
    for (int other = 0; other < teams; other++) {
        if (other == team) continue;
        int scored = goals[team * teams + other] % 4, conceded = goals[other * teams + team] % 4;
        sum += scored > conceded ? 3 : scored == conceded;
    }
    points[team] = sum;
}

__global__ void crossfade(const float *a, const float *b, float *mixed, int n) {
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) {
        float share = (float)i / n;
        mixed[i] = (1 - share) * a[i] + share * b[i];
    }
}

__global__ void chessboard(byte *image, int n) {
    int x = thread_index(), y = row_index();
    if (x < n && y < n) image[y * n + x] = (x / 50 + y / 50) % 2 ? 255 : 0;
}

static const dim3 TILE(16, 16);

static dim3 tiles(int width, int height) { return dim3(blocks(width, 16), blocks(height, 16)); }

static void access_patterns() {
    const int side = 1200, cells = side * side;
    const float *planes =
        upload<float>(9 * cells, [=](unsigned i) { return uniform(i % cells * 9 + i / cells); });
    run("lattice/cells", [=] { stream_cells<<<tiles(side, side), TILE>>>(in, out, side); });
    run("lattice/planes", [=] { stream_planes<<<tiles(side, side), TILE>>>(planes, out, side); });

    const int vertices = 1500000;
    const Vertex *mesh = upload<Vertex>(vertices, [](unsigned i) {
        float weight = uniform(~i);
        return Vertex{uniform(3 * i),
                      uniform(3 * i + 1),
                      uniform(3 * i + 2),
                      {(int)(mix(2 * i) % BONES), (int)(mix(2 * i + 1) % BONES)},
                      {weight, 1 - weight}};
    });
    float3 *points = (float3 *)out;
    run("skin/global", [=] { skin<<<blocks(vertices, 256), 256>>>(mesh, in, points, vertices); });
    run("skin/shared",
        [=] { skin_shared<<<blocks(vertices, 256), 256>>>(mesh, in, points, vertices); });

    const int queries = 200000;
    const int *first = upload<int>(queries, [](unsigned i) { return mix(i) % 20000000; });
    const int *length = upload<int>(queries, [](unsigned i) { return 1 + mix(~i) % 300; });
    run("range_minima/thread",
        [=] { range_minima<<<blocks(queries, 256), 256>>>(in, first, length, out, queries); });
    run("range_minima/warp", [=] {
        range_minima_by_warp<<<blocks(queries, 8), 256>>>(in, first, length, out, queries);
    });

    run("pack_triangle/row",
        [] { pack_triangle_by_row<<<blocks(3000, 128), 128>>>(in, out, 3000); });
    run("pack_triangle/element", [] { pack_triangle<<<tiles(3000, 3000), TILE>>>(in, out, 3000); });
}

static void bytes() {
    const byte *data = (byte *)noise;
    byte *result = (byte *)out;
    const int population = 50000, genes = 200;
    const byte *parents = upload<byte>(population * genes, [](unsigned i) { return mix(i) % 4; });
    run("breed/thread", [=] {
        breed<<<blocks(population, 128), 128>>>(parents, in, noise, result, population, genes);
    });
    run("breed/block", [=] {
        breed_by_block<<<population, 256>>>(parents, in, noise, result, population, genes);
    });

    run("raid/bytes", [=] { raid_parity<<<48 * K, 256>>>(data, result, 12 * M, 5); });
    run("raid/words", [] { raid_parity<<<12 * K, 256>>>(noise, (unsigned *)out, 3 * M, 5); });

    run("png/byte", [=] { png_filter<<<tiles(5760, 1080), TILE>>>(data, result, 5760, 1080); });
    run("png/row", [=] { png_filter_by_row<<<blocks(1080, 32), 32>>>(data, result, 5760, 1080); });

    const int people = 1000000;
    const char *names = upload<char>(20 * people, [](unsigned i) {
        return (char)(i % 20 < 3 + mix(~(i / 20)) % 10 ? 'a' + mix(i) % 26 : 0);
    });
    run("soundex/thread",
        [=] { soundex<<<blocks(people, 256), 256>>>(names, (char *)out, people); });
}

static void uneven_work() {
    run("blackjack/thread", [] { blackjack<<<K, 256>>>(noise, (int *)out, 100); });

    const int count = 20000, side = 4000;
    const Disc *discs = upload<Disc>(count, [=](unsigned i) {
        float u = uniform(3 * i);
        return Disc{(int)(mix(3 * i + 1) % side), (int)(mix(3 * i + 2) % side),
                    2 + (int)(38 * u * u)};
    });
    byte *canvas = (byte *)out;
    run("discs/thread",
        [=] { paint_discs<<<blocks(count, 128), 128>>>(discs, canvas, count, side); });
    run("discs/block", [=] { paint_discs_by_block<<<count, TILE>>>(discs, canvas, side); });

    run("triples/thread",
        [] { pythagorean_triples<<<blocks(10000, 64), 64>>>((int *)out, 10000); });
    run("ball/rejection", [] { points_in_ball<<<8 * K, 256>>>(noise, out, 2 * M); });
}

template <class T> static void project_places(const char *name) {
    const int n = 2000000;
    const T *latitude = upload<T>(n, [](unsigned i) { return 160 * uniform(i) - 80; });
    const T *longitude = upload<T>(n, [](unsigned i) { return 360 * uniform(~i) - 180; });
    run(name, [=] { mercator<<<blocks(n, 256), 256>>>(latitude, longitude, (T *)out, n); });
}

static void arithmetic() {
    run("tomography/sinf", [] { back_project<false><<<tiles(512, 512), TILE>>>(in, out, 512); });
    run("tomography/fast", [] { back_project<true><<<tiles(512, 512), TILE>>>(in, out, 512); });
    run("tomography/shared", [] { back_project_shared<<<tiles(512, 512), TILE>>>(in, out, 512); });
    project_places<float>("mercator/float");
    project_places<double>("mercator/double");
    run("hsv/pixel",
        [] { rgb_to_hsv<<<32400, 256>>>((uchar3 *)noise, (float3 *)out, 3840 * 2160); });
    run("hashes/window",
        [] { window_hashes<<<16 * K, 256>>>((byte *)noise, (int *)out, 4 * M, 20, 1000000007); });
    double *answers = (double *)out;
    run("hilbert/thread",
        [=] { hilbert_product<<<blocks(5000, 64), 64>>>(doubles, answers, 5000); });
    run("hilbert/block", [=] { hilbert_product_by_block<<<5000, 128>>>(doubles, answers, 5000); });
    run("romberg/double",
        [=] { romberg_erf<<<blocks(500000, 128), 128>>>(doubles, answers, 500000, 7); });
}

static void atomics() {
    const int forms = 500000;
    const byte *answers =
        upload<byte>(forms * QUESTIONS, [](unsigned i) { return mix(i) % ANSWERS; });
    const byte *labels = upload<byte>(forms, [](unsigned i) { return mix(~i) % CLASSES; });
    run("bayes/global", [=] {
        cudaMemset(out, 0, TALLIES * sizeof(int));
        train_bayes<<<blocks(forms, 256), 256>>>(answers, labels, (int *)out, forms);
    });
    run("bayes/shared", [=] {
        cudaMemset(out, 0, TALLIES * sizeof(int));
        train_bayes_shared<<<256, 256>>>(answers, labels, (int *)out, forms);
    });

    // A map 1,500 cells square, in 20 by 20 basins with slanting borders.
    const int cells = 1500 * 1500;
    const int *basin = upload<int>(cells, [](unsigned i) {
        unsigned x = i % 1500, y = i / 1500;
        return (y + x / 5) / 75 % 20 * 20 + (x + y / 3) / 75 % 20;
    });
    run("rain/global", [=] {
        cudaMemset(out, 0, BASINS * sizeof(float));
        basin_rain<<<blocks(cells, 256), 256>>>(in, basin, out, cells);
    });
    run("rain/shared", [=] {
        cudaMemset(out, 0, BASINS * sizeof(float));
        basin_rain_shared<<<blocks(cells, 512), 512>>>(in, basin, out, cells);
    });
    run("rain/runs", [=] {
        cudaMemset(out, 0, BASINS * sizeof(float));
        basin_rain_in_runs<<<blocks(cells, 20 * 256), 256>>>(in, basin, out, cells, 20);
    });

    const int bids = 4000000, lots = 50000;
    const int *lot = upload<int>(bids, [=](unsigned i) { return mix(i) % lots; });
    const int *cents = upload<int>(bids, [](unsigned i) { return 100 + mix(~i) % 100000; });
    run("auction/atomic", [=] {
        cudaMemset(out, 0, lots * sizeof(unsigned long long));
        winning_bids<<<blocks(bids, 256), 256>>>(lot, cents, (unsigned long long *)out, bids);
    });

    const int words = 10000, width = 300, batch = 32 * K;
    const int *tokens = upload<int>(batch, [=](unsigned i) {
        float u = uniform(i);
        return (int)((words - 1) * u * u * u * u);
    });
    run("embedding_gradient/atomic", [=] {
        cudaMemset(out, 0, words * width * sizeof(float));
        embedding_gradient<<<batch, 128>>>(in, tokens, out, width);
    });
}

static void local_and_shared() {
    int *result = (int *)out;
    run("bowling/local", [=] { bowling<<<8 * K, 256>>>(noise, result, 2 * M); });
    run("cache_8/local",
        [=] { cache_hits<8><<<blocks(40000, 128), 128>>>(noise, result, 40000, 400); });
    run("cache_256/local",
        [=] { cache_hits<256><<<blocks(40000, 128), 128>>>(noise, result, 40000, 400); });
    run("factorials/local",
        [=] { factorial_digit_sums<<<blocks(50000, 128), 128>>>(noise, result, 50000); });

    const int chains = 2000;
    const int *sizes = upload<int>(65 * chains, [](unsigned i) { return 5 + mix(i) % 96; });
    int *tables = upload<int>(64 * 64 * chains, [](unsigned) { return 0; });
    run("chain/global", [=] { matrix_chain<<<chains, 64>>>(sizes, tables, result); });
    run("chain/shared", [=] { matrix_chain_shared<<<chains, 64>>>(sizes, result); });
    run("ising/shared", [=] { ising<<<200, dim3(32, 32)>>>(noise, result, 100); });
    run("merge_sort/shared", [] { merge_sort_tiles<<<4 * K, 256>>>(in, out); });
}

static void grids() {
    run("thermostat/1x1", [] { thermostat<<<1, 1>>>(in, out, 7 * 24 * 60); });
    run("league/1x20", [] { league_points<<<1, 20>>>(noise, (int *)out, 20); });
    const int samples = 441000;
    const float *other = upload<float>(samples, [](unsigned i) { return uniform(~i); });
    run("crossfade/one_block", [=] { crossfade<<<1, 512>>>(in, other, out, samples); });
    run("crossfade/blocks_of_1", [=] { crossfade<<<samples, 1>>>(in, other, out, samples); });
    run("crossfade/thread",
        [=] { crossfade<<<blocks(samples, 256), 256>>>(in, other, out, samples); });
    run("chessboard/huge", [] { chessboard<<<tiles(11000, 11000), TILE>>>((byte *)out, 11000); });
}

int main(int argc, char **argv) {
    start(argc, argv);
    access_patterns();
    bytes();
    uneven_work();
    arithmetic();
    atomics();
    local_and_shared();
    grids();
    return 0;
}
