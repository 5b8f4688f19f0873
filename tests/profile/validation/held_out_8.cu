// An eighth set of kernels as students write them, committed before any was measured or predicted.
#include "cases.h"

#include <cmath>

using byte = unsigned char;

constexpr float PI = 3.14159265f;

template <class T> __global__ void set_to(T *x, T value, int n) {
    if (thread_index() < n) x[thread_index()] = value;
}

// Strided and random access

__global__ void unfold_by_patch(const float *image, float *patches, int n, int size) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, m = n - size + 1;
    if (x >= m || y >= m) return;
    for (int dy = 0; dy < size; dy++)
        for (int dx = 0; dx < size; dx++)
            patches[((y * m + x) * size + dy) * size + dx] = image[(y + dy) * n + x + dx];
}

__global__ void unfold_by_element(const float *image, float *patches, int n, int size) {
    int i = thread_index(), m = n - size + 1;
    if (i >= m * m * size * size) return;
    int patch = i / (size * size), within = i % (size * size);
    patches[i] = image[(patch / m + within / size) * n + patch % m + within % size];
}

__global__ void reorder_columns(const float *a, const int *order, float *b, int columns) {
    int c = thread_index(), r = blockIdx.y;
    if (c < columns) b[r * columns + c] = a[r * columns + order[c]];
}

constexpr int FEATURES = 3000;

__global__ void reorder_columns_shared(const float *a, const int *order, float *b) {
    __shared__ float row[FEATURES];
    for (int c = threadIdx.x; c < FEATURES; c += blockDim.x) row[c] = a[blockIdx.x * FEATURES + c];
    __syncthreads();
    for (int c = threadIdx.x; c < FEATURES; c += blockDim.x)
        b[blockIdx.x * FEATURES + c] = row[order[c]];
}

__global__ void probe_table(const unsigned *keys, const float *values, unsigned slots,
                            const unsigned *queries, float *found, int n) {
    int i = thread_index();
    if (i >= n) return;
    unsigned key = queries[i], slot = key % slots;
    while (keys[slot] != 0 && keys[slot] != key) slot = (slot + 1) % slots;
    found[i] = keys[slot] == key ? values[slot] : -1.0f;
}

__global__ void trilinear(const float *volume, int side, const float3 *points, float *samples,
                          int n) {
    int i = thread_index();
    if (i >= n) return;
    float x = points[i].x * (side - 1), y = points[i].y * (side - 1), z = points[i].z * (side - 1);
    int x0 = min((int)x, side - 2), y0 = min((int)y, side - 2), z0 = min((int)z, side - 2);
    float sum = 0;
    for (int dz = 0; dz < 2; dz++)
        for (int dy = 0; dy < 2; dy++)
            for (int dx = 0; dx < 2; dx++) {
                float weight = (dx ? x - x0 : x0 + 1 - x) * (dy ? y - y0 : y0 + 1 - y) *
                               (dz ? z - z0 : z0 + 1 - z);
                sum += weight * volume[((z0 + dz) * side + y0 + dy) * side + x0 + dx];
            }
    samples[i] = sum;
}

template <bool BY_DAY>
__global__ void dry_spells(const float *rain, int *longest, int stations, int days) {
    int s = thread_index(), spell = 0, best = 0;
    if (s >= stations) return;
    for (int d = 0; d < days; d++) {
        if (rain[BY_DAY ? d * stations + s : s * days + d] < 0.7f)
            spell++;
        else
            spell = 0;
        if (spell > best) best = spell;
    }
    longest[s] = best;
}

// Bytes

__global__ void demosaic(const byte *raw, byte *rgb, int width, int height) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    int i = y * width + x, r, g, b;
    if (x % 2 == y % 2) {
        int corners =
            raw[i - width - 1] + raw[i - width + 1] + raw[i + width - 1] + raw[i + width + 1];
        g = (raw[i - 1] + raw[i + 1] + raw[i - width] + raw[i + width]) / 4;
        r = y % 2 ? corners / 4 : raw[i];
        b = y % 2 ? raw[i] : corners / 4;
    } else {
        int across = (raw[i - 1] + raw[i + 1]) / 2, down = (raw[i - width] + raw[i + width]) / 2;
        g = raw[i];
        r = y % 2 ? down : across;
        b = y % 2 ? across : down;
    }
    rgb[3 * i] = r;
    rgb[3 * i + 1] = g;
    rgb[3 * i + 2] = b;
}

__global__ void mark_exams(const char *answers, const char *key, int *marks, int exams,
                           int questions) {
    int e = thread_index(), mark = 0;
    if (e >= exams) return;
    for (int q = 0; q < questions; q++) {
        char answer = answers[e * questions + q];
        if (answer == key[q])
            mark += 4;
        else if (answer != ' ')
            mark -= 1;
    }
    marks[e] = mark;
}

__global__ void mark_exams_by_warp(const char *answers, const char *key, int *marks, int exams,
                                   int questions) {
    int e = thread_index() / 32, lane = threadIdx.x % 32, mark = 0;
    if (e >= exams) return;
    for (int q = lane; q < questions; q += 32) {
        char answer = answers[e * questions + q];
        if (answer == key[q])
            mark += 4;
        else if (answer != ' ')
            mark -= 1;
    }
    for (int offset = 16; offset > 0; offset /= 2) mark += __shfl_down_sync(~0u, mark, offset);
    if (lane == 0) marks[e] = mark;
}

__device__ bool starts_word(const char *text, int i) {
    return text[i] != ' ' && (i == 0 || text[i - 1] == ' ');
}

__global__ void count_words(const char *text, int *words, int n) {
    int i = thread_index();
    if (i < n && starts_word(text, i)) atomicAdd(words, 1);
}

__global__ void count_words_shared(const char *text, int *words, int n) {
    __shared__ int here;
    if (threadIdx.x == 0) here = 0;
    __syncthreads();
    int i = thread_index();
    if (i < n && starts_word(text, i)) atomicAdd(&here, 1);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(words, here);
}

// Divergence and uneven work

__global__ void expand_runs(const byte *values, const int *starts, byte *image, int runs) {
    int r = thread_index();
    if (r >= runs) return;
    for (int i = starts[r]; i < starts[r + 1]; i++) image[i] = values[r];
}

__global__ void expand_runs_by_block(const byte *values, const int *starts, byte *image) {
    int r = blockIdx.x;
    for (int i = starts[r] + threadIdx.x; i < starts[r + 1]; i += blockDim.x) image[i] = values[r];
}

__global__ void viewshed(const float *ground, byte *visible, int n, float tower) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, centre = n / 2;
    if (x >= n || y >= n) return;
    float eye = ground[centre * n + centre] + tower, target = ground[y * n + x];
    int steps = max(abs(x - centre), abs(y - centre));
    bool seen = true;
    for (int s = 1; s < steps && seen; s++) {
        float t = (float)s / steps;
        int px = (int)(centre + t * (x - centre) + 0.5f);
        int py = (int)(centre + t * (y - centre) + 0.5f);
        if (ground[py * n + px] > eye + t * (target - eye)) seen = false;
    }
    visible[y * n + x] = seen;
}

__device__ float next_random(unsigned &state) {
    state = state * 1664525u + 1013904223u;
    return ((state >> 9) + 0.5f) / (1 << 23);
}

__global__ void neutrons(const unsigned *seeds, int *fates, int n, float thickness) {
    int i = thread_index(), fate = 0;
    if (i >= n) return;
    unsigned state = seeds[i];
    float depth = 0, direction = 1;
    while (fate == 0) {
        depth -= direction * logf(next_random(state));
        if (depth < 0)
            fate = 1;
        else if (depth > thickness)
            fate = 2;
        else if (next_random(state) < 0.03f)
            fate = 3;
        else
            direction = 2 * next_random(state) - 1;
    }
    fates[i] = fate;
}

__device__ bool is_odd_prime(int n) {
    for (int d = 3; d * d <= n; d += 2)
        if (n % d == 0) return false;
    return true;
}

__global__ void goldbach(int *smallest, int n) {
    int i = thread_index(), even = 6 + 2 * i, p = 3;
    if (i >= n) return;
    while (!is_odd_prime(p) || !is_odd_prime(even - p)) p += 2;
    smallest[i] = p;
}

// Division and sin

__global__ void play_chord(const float *pitches, int notes, short *sound, int n, float rate) {
    int i = thread_index();
    if (i >= n) return;
    float t = i / rate, sum = 0;
    for (int k = 0; k < notes; k++) {
        float phase = 2 * PI * pitches[k] * t;
        sum += sinf(phase + 1.5f * sinf(2 * phase));
    }
    sound[i] = (short)(32000 * expf(-t / 20) * sum / notes);
}

__global__ void yearly_daylight(const float *places, float *hours, int n) {
    int i = thread_index();
    if (i >= n) return;
    float latitude = (places[i] - 0.5f) * 160 * PI / 180, total = 0;
    for (int day = 0; day < 365; day++) {
        float declination = 0.409f * sinf(2 * PI * (day - 80) / 365);
        float c = -tanf(latitude) * tanf(declination);
        if (c <= -1)
            total += 24;
        else if (c < 1)
            total += 24 * acosf(c) / PI;
    }
    hours[i] = total;
}

template <class T>
__global__ void to_base(const unsigned *numbers, char *digits, int n, T base, int width) {
    int i = thread_index();
    if (i >= n) return;
    T rest = numbers[i];
    for (int d = width - 1; d >= 0; d--) {
        digits[i * width + d] = '0' + rest % base;
        rest /= base;
    }
}

__global__ void inverse_distance(const float *xs, const float *ys, const float *readings,
                                 int sensors, float *map, int n) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float sum = 0, weights = 0;
    for (int s = 0; s < sensors; s++) {
        float dx = (float)x / n - xs[s], dy = (float)y / n - ys[s];
        float squared = dx * dx + dy * dy + 1e-6f;
        sum += readings[s] / squared;
        weights += 1 / squared;
    }
    map[y * n + x] = sum / weights;
}

// Double

template <class T> __global__ void lennard_jones(const T *places, T *energies, int n) {
    int i = thread_index();
    if (i >= n) return;
    T energy = 0;
    for (int j = 0; j < n; j++) {
        if (j == i) continue;
        T dx = places[3 * i] - places[3 * j], dy = places[3 * i + 1] - places[3 * j + 1];
        T dz = places[3 * i + 2] - places[3 * j + 2], r2 = dx * dx + dy * dy + dz * dz;
        T sixth = 1 / (r2 * r2 * r2);
        energy += 4 * (sixth * sixth - sixth);
    }
    energies[i] = energy;
}

__device__ double leibniz_term(int k) { return (k % 2 ? -4.0 : 4.0) / (2.0 * k + 1); }

__global__ void leibniz_atomic(double *pi, int terms) {
    if (thread_index() < terms) atomicAdd(pi, leibniz_term(thread_index()));
}

__global__ void leibniz_tree(double *pi, int terms) {
    __shared__ double sums[256];
    double sum = 0;
    for (int k = thread_index(); k < terms; k += gridDim.x * blockDim.x) sum += leibniz_term(k);
    sums[threadIdx.x] = sum;
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (threadIdx.x % (2 * step) == 0) sums[threadIdx.x] += sums[threadIdx.x + step];
        __syncthreads();
    }
    if (threadIdx.x == 0) atomicAdd(pi, sums[0]);
}

__global__ void planck(const double *warmth, double *power, int n, int bands) {
    int i = thread_index();
    if (i >= n) return;
    double kelvin = 3000 + 7000 * warmth[i], width = 400e-9 / bands, sum = 0;
    for (int b = 0; b < bands; b++) {
        double wavelength = 380e-9 + (b + 0.5) * width;
        sum += 1.191e-16 / pow(wavelength, 5.0) / (exp(0.014388 / (wavelength * kelvin)) - 1);
    }
    power[i] = sum * width;
}

// Atomics

__global__ void bounding_boxes(const int *labels, int *lows, int *highs, int width, int height) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int label = labels[y * width + x];
    if (label < 0) return;
    atomicMin(&lows[2 * label], x);
    atomicMin(&lows[2 * label + 1], y);
    atomicMax(&highs[2 * label], x);
    atomicMax(&highs[2 * label + 1], y);
}

constexpr int RINGS = 256;

__device__ int ring_of(int x, int y, int n) {
    float dx = x - n / 2, dy = y - n / 2;
    return (int)(sqrtf(dx * dx + dy * dy) * RINGS / (n / 2));
}

__global__ void radial_profile(const float *image, float *sums, int *counts, int n) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, ring = ring_of(x, y, n);
    if (x >= n || y >= n || ring >= RINGS) return;
    atomicAdd(&sums[ring], image[y * n + x]);
    atomicAdd(&counts[ring], 1);
}

__global__ void radial_profile_shared(const float *image, float *sums, int *counts, int n) {
    __shared__ float block_sums[RINGS];
    __shared__ int block_counts[RINGS];
    int t = threadIdx.y * blockDim.x + threadIdx.x;
    block_sums[t] = 0;
    block_counts[t] = 0;
    __syncthreads();
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, ring = ring_of(x, y, n);
    if (x < n && y < n && ring < RINGS) {
        atomicAdd(&block_sums[ring], image[y * n + x]);
        atomicAdd(&block_counts[ring], 1);
    }
    __syncthreads();
    if (block_counts[t] > 0) {
        atomicAdd(&sums[t], block_sums[t]);
        atomicAdd(&counts[t], block_counts[t]);
    }
}

__global__ void cell_lists(const float *xs, const float *ys, int *sizes, int *members, int n,
                           int side, int room) {
    int i = thread_index();
    if (i >= n) return;
    int cell = min((int)(ys[i] * side), side - 1) * side + min((int)(xs[i] * side), side - 1);
    int place = atomicAdd(&sizes[cell], 1);
    if (place < room) members[cell * room + place] = i;
}

__global__ void vertex_normals(const int3 *faces, const float3 *face_normals, float3 *normals,
                               int n) {
    int f = thread_index();
    if (f >= n) return;
    int corners[3] = {faces[f].x, faces[f].y, faces[f].z};
    float3 normal = face_normals[f];
    for (int c = 0; c < 3; c++) {
        atomicAdd(&normals[corners[c]].x, normal.x);
        atomicAdd(&normals[corners[c]].y, normal.y);
        atomicAdd(&normals[corners[c]].z, normal.z);
    }
}

// Local arrays

__global__ void postfix(const char *formula, int length, const float *xs, float *ys, int n) {
    int i = thread_index(), top = 0;
    if (i >= n) return;
    float stack[8];
    for (int k = 0; k < length; k++) {
        char c = formula[k];
        if (c == 'x') {
            stack[top++] = xs[i];
        } else if (c >= '0' && c <= '9') {
            stack[top++] = c - '0';
        } else {
            float b = stack[--top], a = stack[--top];
            stack[top++] = c == '+' ? a + b : c == '-' ? a - b : a * b;
        }
    }
    ys[i] = stack[0];
}

constexpr int SAMPLES = 100;

__device__ float warp_time(const float *series, const float *pattern, float *row, int length) {
    for (int j = 0; j < length; j++) row[j] = 1e30f;
    for (int i = 0; i < length; i++) {
        float diagonal = i == 0 ? 0 : 1e30f, left = 1e30f;
        for (int j = 0; j < length; j++) {
            float above = row[j];
            left = fabsf(series[i] - pattern[j]) + fminf(diagonal, fminf(above, left));
            row[j] = left;
            diagonal = above;
        }
    }
    return row[length - 1];
}

__global__ void time_warping(const float *series, const float *pattern, float *costs, int n,
                             int length) {
    float row[SAMPLES];
    int i = thread_index();
    if (i < n) costs[i] = warp_time(series + i * length, pattern, row, length);
}

__global__ void time_warping_global(const float *series, const float *pattern, float *rows,
                                    float *costs, int n, int length) {
    int i = thread_index();
    if (i < n) costs[i] = warp_time(series + i * length, pattern, rows + i * length, length);
}

__global__ void packet_entropy(const byte *packets, float *entropies, int n, int length) {
    int p = thread_index();
    if (p >= n) return;
    int counts[256];
    for (int v = 0; v < 256; v++) counts[v] = 0;
    for (int k = 0; k < length; k++) counts[packets[p * length + k]]++;
    float entropy = 0;
    for (int v = 0; v < 256; v++)
        if (counts[v] > 0) {
            float share = (float)counts[v] / length;
            entropy -= share * log2f(share);
        }
    entropies[p] = entropy;
}

__global__ void first_fit(const float *weights, int *boxes_used, int orders, int items) {
    int o = thread_index(), boxes = 0;
    if (o >= orders) return;
    float loads[32];
    for (int k = 0; k < items; k++) {
        float weight = weights[o * items + k];
        int b = 0;
        while (b < boxes && loads[b] + weight > 1) b++;
        if (b == boxes) loads[boxes++] = 0;
        loads[b] += weight;
    }
    boxes_used[o] = boxes;
}

// Shared memory and barriers

constexpr int BITS = 9, POINTS = 1 << BITS;

__device__ void butterfly(float2 *x, int t, int half) {
    int k = t % half, i = t / half * 2 * half + k;
    float angle = -PI * k / half, c = cosf(angle), s = sinf(angle);
    float2 a = x[i], b = x[i + half];
    float re = c * b.x - s * b.y, im = c * b.y + s * b.x;
    x[i] = make_float2(a.x + re, a.y + im);
    x[i + half] = make_float2(a.x - re, a.y - im);
}

__global__ void fft_shuffle(const float2 *signals, float2 *spectra) {
    int base = blockIdx.x * POINTS;
    spectra[base + (__brev(threadIdx.x) >> (32 - BITS))] = signals[base + threadIdx.x];
}

__global__ void fft_stage(float2 *spectra, int half) {
    butterfly(spectra + blockIdx.x * POINTS, threadIdx.x, half);
}

__global__ void fft_shared(const float2 *signals, float2 *spectra) {
    __shared__ float2 x[POINTS];
    int base = blockIdx.x * POINTS;
    for (int i = threadIdx.x; i < POINTS; i += blockDim.x)
        x[__brev(i) >> (32 - BITS)] = signals[base + i];
    __syncthreads();
    for (int half = 1; half < POINTS; half *= 2) {
        butterfly(x, threadIdx.x, half);
        __syncthreads();
    }
    for (int i = threadIdx.x; i < POINTS; i += blockDim.x) spectra[base + i] = x[i];
}

constexpr int STAMP = 16;

__global__ void match_stamp(const byte *image, const byte *stamp, int *scores, int n) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, score = 0;
    if (x > n - STAMP || y > n - STAMP) return;
    for (int dy = 0; dy < STAMP; dy++)
        for (int dx = 0; dx < STAMP; dx++)
            score += abs(image[(y + dy) * n + x + dx] - stamp[dy * STAMP + dx]);
    scores[y * n + x] = score;
}

__global__ void match_stamp_shared(const byte *image, const byte *stamp, int *scores, int n) {
    __shared__ int window[2 * STAMP][2 * STAMP], wanted_stamp[STAMP][STAMP];
    int tx = threadIdx.x, ty = threadIdx.y, x = thread_index(), y = blockIdx.y * STAMP + ty;
    wanted_stamp[ty][tx] = stamp[ty * STAMP + tx];
    for (int dy = 0; dy <= STAMP; dy += STAMP)
        for (int dx = 0; dx <= STAMP; dx += STAMP)
            window[ty + dy][tx + dx] = x + dx < n && y + dy < n ? image[(y + dy) * n + x + dx] : 0;
    __syncthreads();
    if (x > n - STAMP || y > n - STAMP) return;
    int score = 0;
    for (int dy = 0; dy < STAMP; dy++)
        for (int dx = 0; dx < STAMP; dx++)
            score += abs(window[ty + dy][tx + dx] - wanted_stamp[dy][dx]);
    scores[y * n + x] = score;
}

constexpr int ORDER = 16;

// Inverts A + ORDER * I, which needs no pivoting.
__global__ void gauss_jordan(const float *matrices, float *inverses) {
    __shared__ float a[ORDER][2 * ORDER];
    int r = threadIdx.y, c = threadIdx.x, at = (blockIdx.x * ORDER + r) * ORDER + c;
    a[r][c] = matrices[at] + (r == c ? ORDER : 0);
    a[r][ORDER + c] = r == c;
    __syncthreads();
    for (int p = 0; p < ORDER; p++) {
        float factor = a[r][p] / a[p][p];
        __syncthreads();
        if (r != p) {
            a[r][c] -= factor * a[p][c];
            a[r][ORDER + c] -= factor * a[p][ORDER + c];
        }
        __syncthreads();
    }
    inverses[at] = a[r][ORDER + c] / a[r][r];
}

// Tiny and huge grids

__global__ void decibels(const float *power, float *level, int n) {
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x)
        level[i] = 10 * log10f(power[i]);
}

__global__ void kalman(const float *readings, float *estimates, int n) {
    float estimate = 0, variance = 1;
    for (int i = 0; i < n; i++) {
        variance += 0.01f;
        float gain = variance / (variance + 0.25f);
        estimate += gain * (readings[i] - estimate);
        variance *= 1 - gain;
        estimates[i] = estimate;
    }
}

__global__ void automaton_row(const byte *row, byte *next, int n, int rule) {
    int i = thread_index();
    if (i < n) next[i] = rule >> (4 * row[(i + n - 1) % n] + 2 * row[i] + row[(i + 1) % n]) & 1;
}

__global__ void automaton_in_block(const byte *first, byte *rows, int n, int steps, int rule) {
    __shared__ byte row[1024];
    int i = threadIdx.x;
    row[i] = first[i];
    for (int s = 0; s < steps; s++) {
        __syncthreads();
        byte next = rule >> (4 * row[(i + n - 1) % n] + 2 * row[i] + row[(i + 1) % n]) & 1;
        __syncthreads();
        row[i] = rows[s * n + i] = next;
    }
}

template <class T> static T *copy_of(const std::vector<T> &host) {
    return upload<T>(host.size(), [&](unsigned i) { return host[i]; });
}

template <class T> static T *zeros(size_t count) {
    return upload<T>(count, [](unsigned) { return T{}; });
}

template <class T> static void reset(T *x, T value, int n) {
    set_to<<<blocks(n, 256), 256>>>(x, value, n);
}

static const dim3 SQUARE(16, 16);

static dim3 squares(int width, int height) { return dim3(blocks(width, 16), blocks(height, 16)); }

// The table is 60% full, and holds half of the keys that are asked for.
static void hash_case(const char *name, unsigned slots) {
    constexpr int QUERIES = 2000000;
    unsigned stored = slots / 10 * 6;
    std::vector<unsigned> table(slots);
    for (unsigned k = 1; k <= stored; k++) {
        unsigned slot = mix(k) % slots;
        while (table[slot]) slot = (slot + 1) % slots;
        table[slot] = mix(k);
    }
    unsigned *keys = copy_of(table);
    unsigned *queries =
        upload<unsigned>(QUERIES, [=](unsigned i) { return mix(1 + mix(~i) % (2 * stored)); });
    run(name, [=] {
        probe_table<<<blocks(QUERIES, 256), 256>>>(keys, in, slots, queries, out, QUERIES);
    });
}

static void access_patterns() {
    run("unfold/by_patch", [] { unfold_by_patch<<<squares(796, 796), SQUARE>>>(in, out, 800, 5); });
    run("unfold/by_element",
        [] { unfold_by_element<<<blocks(796 * 796 * 25, 256), 256>>>(in, out, 800, 5); });

    std::vector<int> shuffled(FEATURES);
    for (int c = 0; c < FEATURES; c++) {
        shuffled[c] = c;
        std::swap(shuffled[c], shuffled[mix(c) % (c + 1)]);
    }
    int *order = copy_of(shuffled);
    run("reorder/direct", [=] {
        reorder_columns<<<dim3(blocks(FEATURES, 256), 5000), 256>>>(in, order, out, FEATURES);
    });
    run("reorder/shared", [=] { reorder_columns_shared<<<5000, 256>>>(in, order, out); });

    hash_case("hash_10k/probing", 10007);
    hash_case("hash_10m/probing", 10000019);
    run("trilinear/random", [] {
        trilinear<<<blocks(1000000, 256), 256>>>(in, 256, (float3 *)(in + 16 * M), out, 1000000);
    });

    constexpr int STATIONS = 50000, DAYS = 365;
    float *by_day = upload<float>(
        STATIONS * DAYS, [](unsigned i) { return uniform(i % STATIONS * DAYS + i / STATIONS); });
    run("dry_spells/by_station",
        [] { dry_spells<false><<<blocks(STATIONS, 128), 128>>>(in, (int *)out, STATIONS, DAYS); });
    run("dry_spells/by_day", [=] {
        dry_spells<true><<<blocks(STATIONS, 128), 128>>>(by_day, (int *)out, STATIONS, DAYS);
    });
}

static void bytes() {
    run("demosaic/bytes",
        [] { demosaic<<<squares(4000, 3000), SQUARE>>>((byte *)noise, (byte *)out, 4000, 3000); });

    constexpr int EXAMS = 200000, QUESTIONS = 120, LETTERS = 10000000;
    char *answers = upload<char>(EXAMS * QUESTIONS, [](unsigned i) { return "ABCD "[mix(i) % 5]; });
    char *key = upload<char>(QUESTIONS, [](unsigned i) { return "ABCD"[mix(~i) % 4]; });
    run("exams/thread", [=] {
        mark_exams<<<blocks(EXAMS, 256), 256>>>(answers, key, (int *)out, EXAMS, QUESTIONS);
    });
    run("exams/warp", [=] {
        mark_exams_by_warp<<<blocks(EXAMS, 8), 256>>>(answers, key, (int *)out, EXAMS, QUESTIONS);
    });

    char *text = upload<char>(
        LETTERS, [](unsigned i) { return (char)(mix(i) % 6 ? 'a' + mix(~i) % 26 : ' '); });
    int *words = zeros<int>(1);
    run("words/global", [=] {
        reset(words, 0, 1);
        count_words<<<blocks(LETTERS, 512), 512>>>(text, words, LETTERS);
    });
    run("words/shared", [=] {
        reset(words, 0, 1);
        count_words_shared<<<blocks(LETTERS, 512), 512>>>(text, words, LETTERS);
    });
}

static void uneven_work() {
    constexpr int RUNS = 300000;  // of at most 255 bytes, so that they fit in `out`
    std::vector<int> offsets(RUNS + 1);
    for (int r = 0; r < RUNS; r++)
        offsets[r + 1] = offsets[r] + std::min(255, 1 + (int)(-40 * std::log(uniform(r))));
    int *starts = copy_of(offsets);
    run("runs/thread",
        [=] { expand_runs<<<blocks(RUNS, 256), 256>>>((byte *)noise, starts, (byte *)out, RUNS); });
    run("runs/block",
        [=] { expand_runs_by_block<<<RUNS, 64>>>((byte *)noise, starts, (byte *)out); });

    float *ground = upload<float>(1000 * 1000, [](unsigned i) {
        float x = i % 1000, y = i / 1000;
        return 40 * std::sin(x / 70) * std::cos(y / 90) + 10 * std::sin((x + 2 * y) / 31);
    });
    run("viewshed/thread",
        [=] { viewshed<<<squares(1000, 1000), SQUARE>>>(ground, (byte *)out, 1000, 60); });
    run("neutrons/thread",
        [] { neutrons<<<blocks(4000000, 256), 256>>>(noise, (int *)out, 4000000, 8); });
    run("goldbach/thread", [] { goldbach<<<blocks(100000, 128), 128>>>((int *)out, 100000); });
}

static void arithmetic() {
    constexpr int SOUND = 30 * 44100;
    float *pitches = upload<float>(6, [](unsigned i) { return 110 * std::pow(2.0f, i / 3.0f); });
    run("chord/sinf",
        [=] { play_chord<<<blocks(SOUND, 256), 256>>>(pitches, 6, (short *)out, SOUND, 44100); });
    run("daylight/thread", [] { yearly_daylight<<<blocks(40000, 256), 256>>>(in, out, 40000); });
    run("base_7/unsigned",
        [] { to_base<unsigned><<<8 * K, 256>>>(noise, (char *)out, 2 * M, 7, 12); });
    run("base_7/long_long",
        [] { to_base<long long><<<8 * K, 256>>>(noise, (char *)out, 2 * M, 7, 12); });
    run("sensor_map/division", [] {
        inverse_distance<<<squares(720, 720), SQUARE>>>(in, in + K, in + 2 * K, 150, out, 720);
    });

    constexpr int ATOMS = 14 * 14 * 14;
    auto lattice = [](unsigned i) {
        unsigned atom = i / 3, along[] = {atom % 14, atom / 14 % 14, atom / (14 * 14)};
        return 1.12f * along[i % 3] + 0.1f * uniform(i);
    };
    float *places = upload<float>(3 * ATOMS, lattice);
    double *exact_places = upload<double>(3 * ATOMS, lattice);
    run("lennard_jones/float",
        [=] { lennard_jones<<<blocks(ATOMS, 64), 64>>>(places, out, ATOMS); });
    run("lennard_jones/double",
        [=] { lennard_jones<<<blocks(ATOMS, 64), 64>>>(exact_places, (double *)out, ATOMS); });

    double *pi = zeros<double>(1);
    run("leibniz/atomic", [=] {
        reset(pi, 0.0, 1);
        leibniz_atomic<<<blocks(500000, 256), 256>>>(pi, 500000);
    });
    run("leibniz/tree", [=] {
        reset(pi, 0.0, 1);
        leibniz_tree<<<128, 256>>>(pi, 500000);
    });
    run("planck/double",
        [] { planck<<<blocks(250000, 256), 256>>>(doubles, (double *)out, 250000, 40); });
}

static void atomics() {
    int *labels = upload<int>(1920 * 1080, [](unsigned i) {  // 32 by 18 discs
        int x = i % 1920, y = i / 1920, disc = y / 60 * 32 + x / 60;
        int dx = x % 60 - 30, dy = y % 60 - 30, radius = 8 + mix(disc) % 20;
        return dx * dx + dy * dy <= radius * radius ? disc : -1;
    });
    constexpr int EDGES = 2 * 32 * 18;
    int *lows = zeros<int>(EDGES), *highs = zeros<int>(EDGES);
    run("boxes/min_max", [=] {
        reset(lows, 1920, EDGES);
        reset(highs, 0, EDGES);
        bounding_boxes<<<squares(1920, 1080), SQUARE>>>(labels, lows, highs, 1920, 1080);
    });

    float *sums = zeros<float>(RINGS);
    int *counts = zeros<int>(RINGS);
    run("radial/global", [=] {
        reset(sums, 0.0f, RINGS);
        reset(counts, 0, RINGS);
        radial_profile<<<squares(K, K), SQUARE>>>(in, sums, counts, K);
    });
    run("radial/shared", [=] {
        reset(sums, 0.0f, RINGS);
        reset(counts, 0, RINGS);
        radial_profile_shared<<<squares(K, K), SQUARE>>>(in, sums, counts, K);
    });

    int *sizes = zeros<int>(200 * 200);
    run("cell_lists/atomic", [=] {
        reset(sizes, 0, 200 * 200);
        cell_lists<<<blocks(1000000, 256), 256>>>(in, in + M, sizes, (int *)out, 1000000, 200, 64);
    });

    constexpr int SIDE = 1000, FACES = 2 * (SIDE - 1) * (SIDE - 1);
    int3 *faces = upload<int3>(FACES, [](unsigned f) {
        int v = f / 2 / (SIDE - 1) * SIDE + f / 2 % (SIDE - 1);
        return f % 2 ? make_int3(v + 1, v + SIDE + 1, v + SIDE) : make_int3(v, v + 1, v + SIDE);
    });
    run("normals/atomic", [=] {
        reset(out, 0.0f, 3 * SIDE * SIDE);
        vertex_normals<<<blocks(FACES, 256), 256>>>(faces, (float3 *)in, (float3 *)out, FACES);
    });
}

static void local_arrays() {
    static const char FORMULA[] = "xx*3x*+2-x1+x4-**5xxx**-+";
    constexpr int LENGTH = sizeof FORMULA - 1;
    char *formula = upload<char>(LENGTH, [](unsigned i) { return FORMULA[i]; });
    run("postfix/stack", [=] { postfix<<<8 * K, 256>>>(formula, LENGTH, in, out, 2 * M); });

    constexpr int SERIES = 10000;
    float *rows = zeros<float>(SERIES * SAMPLES);
    run("time_warping/local",
        [] { time_warping<<<blocks(SERIES, 64), 64>>>(in, in + 2 * M, out, SERIES, SAMPLES); });
    run("time_warping/global", [=] {
        time_warping_global<<<blocks(SERIES, 64), 64>>>(in, in + 2 * M, rows, out, SERIES, SAMPLES);
    });
    run("entropy/local",
        [] { packet_entropy<<<blocks(60000, 128), 128>>>((byte *)noise, out, 60000, 500); });
    run("first_fit/local",
        [] { first_fit<<<blocks(300000, 256), 256>>>(in, (int *)out, 300000, 24); });
}

static void shared_memory() {
    const float2 *signals = (float2 *)in;
    float2 *spectra = (float2 *)out;
    run("fft/launches", [=] {
        fft_shuffle<<<4000, POINTS>>>(signals, spectra);
        for (int half = 1; half < POINTS; half *= 2) fft_stage<<<4000, POINTS / 2>>>(spectra, half);
    });
    run("fft/shared", [=] { fft_shared<<<4000, POINTS / 2>>>(signals, spectra); });

    const byte *image = (byte *)noise;
    byte *stamp = upload<byte>(STAMP * STAMP, [](unsigned i) { return (byte)mix(i); });
    run("stamp/global",
        [=] { match_stamp<<<squares(1200, 1200), SQUARE>>>(image, stamp, (int *)out, 1200); });
    run("stamp/shared", [=] {
        match_stamp_shared<<<squares(1200, 1200), SQUARE>>>(image, stamp, (int *)out, 1200);
    });
    run("inverses/shared", [] { gauss_jordan<<<10000, dim3(ORDER, ORDER)>>>(in, out); });
}

static void grids() {
    run("decibels_30m/thread", [] { decibels<<<blocks(30000000, 64), 64>>>(in, out, 30000000); });
    run("decibels_1m/block_each", [] { decibels<<<1000000, 1>>>(in, out, 1000000); });
    run("decibels_1m/8_blocks", [] { decibels<<<8, 128>>>(in, out, 1000000); });
    run("kalman/one_thread", [] { kalman<<<1, 1>>>(in, out, 5000); });

    constexpr int CELLS = 801, STEPS = 60;
    byte *first = upload<byte>(CELLS, [](unsigned i) { return (byte)(mix(i) & 1); });
    byte *rows = zeros<byte>(CELLS * STEPS);
    run("rule_30/launches", [=] {
        for (int s = 0; s < STEPS; s++)
            automaton_row<<<blocks(CELLS, 256), 256>>>(s ? rows + (s - 1) * CELLS : first,
                                                       rows + s * CELLS, CELLS, 30);
    });
    run("rule_30/one_block",
        [=] { automaton_in_block<<<1, CELLS>>>(first, rows, CELLS, STEPS, 30); });
}

int main(int argc, char **argv) {
    start(argc, argv);
    access_patterns();
    bytes();
    uneven_work();
    arithmetic();
    atomics();
    local_arrays();
    shared_memory();
    grids();
    return 0;
}
