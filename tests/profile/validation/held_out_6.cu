// A sixth set of kernels as students write them, committed before they were measured or predicted.
#include "cases.h"

using byte = unsigned char;

template <class T> T *zeros(size_t count) {
    return upload<T>(count, [](unsigned) { return T(); });
}

__global__ void channels_last(const float *a, float *b, int channels, int pixels) {
    int pixel = thread_index(), c = blockIdx.y, image = blockIdx.z;
    if (pixel < pixels)
        b[(image * pixels + pixel) * channels + c] = a[(image * channels + c) * pixels + pixel];
}

__global__ void channels_last_by_output(const float *a, float *b, int channels, int pixels, int n) {
    int i = thread_index();
    if (i >= n) return;
    int c = i % channels, pixel = i / channels % pixels, image = i / (channels * pixels);
    b[i] = a[(image * channels + c) * pixels + pixel];
}

__global__ void triangle_areas(const float3 *vertices, const int3 *faces, float *areas, int n) {
    int i = thread_index();
    if (i >= n) return;
    float3 a = vertices[faces[i].x], b = vertices[faces[i].y], c = vertices[faces[i].z];
    float ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z;
    float vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
    float x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
    areas[i] = sqrtf(x * x + y * y + z * z) / 2;
}

__global__ void row_variances(const float *table, float *variances, int rows, int columns) {
    int row = thread_index();
    if (row >= rows) return;
    float mean = 0, sum = 0;
    for (int c = 0; c < columns; c++) mean += table[row * columns + c];
    mean /= columns;
    for (int c = 0; c < columns; c++) {
        float d = table[row * columns + c] - mean;
        sum += d * d;
    }
    variances[row] = sum / columns;
}

__device__ float block_total(float own, float *partial) {
    __syncthreads();
    partial[threadIdx.x] = own;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
    }
    return partial[0];
}

__global__ void row_variances_by_block(const float *table, float *variances, int columns) {
    extern __shared__ float partial[];
    const float *row = table + blockIdx.x * columns;
    float sum = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) sum += row[c];
    float mean = block_total(sum, partial) / columns;
    sum = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        sum += (row[c] - mean) * (row[c] - mean);
    sum = block_total(sum, partial);
    if (threadIdx.x == 0) variances[blockIdx.x] = sum / columns;
}

__global__ void is_member(const unsigned *table, unsigned size, const unsigned *keys, bool *member,
                          int n) {
    int i = thread_index();
    if (i >= n) return;
    unsigned slot = keys[i] % size;
    while (table[slot] != 0 && table[slot] != keys[i]) slot = (slot + 1) % size;
    member[i] = table[slot] != 0;
}

__global__ void vigenere(const byte *text, const byte *key, int key_length, byte *result, int n) {
    int i = thread_index();
    if (i >= n) return;
    byte c = text[i];
    result[i] = c == ' ' ? c : 'a' + (c - 'a' + key[i % key_length] - 'a') % 26;
}

__global__ void vigenere_chunks(const byte *text, const byte *key, int key_length, byte *result,
                                int n) {
    int each = (n + gridDim.x * blockDim.x - 1) / (gridDim.x * blockDim.x);
    for (int i = thread_index() * each; i < min(n, (thread_index() + 1) * each); i++) {
        byte c = text[i];
        result[i] = c == ' ' ? c : 'a' + (c - 'a' + key[i % key_length] - 'a') % 26;
    }
}

__global__ void thumbnail(const byte *rgb, byte *small, int width, int height) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width / 4 || y >= height / 4) return;
    for (int c = 0; c < 3; c++) {
        int sum = 0;
        for (int dy = 0; dy < 4; dy++)
            for (int dx = 0; dx < 4; dx++) sum += rgb[((4 * y + dy) * width + 4 * x + dx) * 3 + c];
        small[(y * (width / 4) + x) * 3 + c] = sum / 16;
    }
}

__global__ void gamma_correct(const byte *image, byte *result, int n, float gamma) {
    int i = thread_index();
    if (i < n) result[i] = (byte)(255 * powf(image[i] / 255.0f, 1 / gamma));
}

__global__ void gamma_by_table(const byte *image, byte *result, int n, float gamma) {
    __shared__ byte table[256];
    table[threadIdx.x] = (byte)(255 * powf(threadIdx.x / 255.0f, 1 / gamma));
    __syncthreads();
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) result[i] = table[image[i]];
}

template <class T> __global__ void julia(int *counts, int width, int height, int most) {
    int column = thread_index(), row = blockIdx.y * blockDim.y + threadIdx.y, count = 0;
    if (column >= width || row >= height) return;
    T x = (T)3.2 * column / width - (T)1.6, y = (T)1.8 * row / height - (T)0.9;
    for (; count < most && x * x + y * y < 4; count++) {
        T next = x * x - y * y - (T)0.8;
        y = 2 * x * y + (T)0.156;
        x = next;
    }
    counts[row * width + column] = count;
}

__global__ void largest_factors(const unsigned *numbers, unsigned *factors, int n) {
    int i = thread_index();
    if (i >= n) return;
    unsigned rest = 2 + numbers[i] % 1000000;
    for (unsigned d = 2; d * d <= rest;)
        if (rest % d == 0)
            rest /= d;
        else
            d++;
    factors[i] = rest;
}

__global__ void classify(const float *samples, const int *features, const float *limits, int *votes,
                         int n) {
    int i = thread_index(), yes = 0;
    if (i >= n) return;
    for (int tree = 0; tree < 10; tree++) {
        int node = 1;
        while (node < 1024 && features[tree * 1024 + node] >= 0) {
            int at = tree * 1024 + node;
            node = 2 * node + (samples[i * 20 + features[at]] > limits[at]);
        }
        yes += node % 2;
    }
    votes[i] = yes;
}

template <class T> __global__ void projectile(const T *aims, T *ranges, int n) {
    int i = thread_index();
    if (i >= n) return;
    T angle = (T)1.5 * aims[i], vx = 60 * cos(angle), vy = 60 * sin(angle), x = 0, y = 0;
    const T dt = 0.02, mass = 0.145;
    while (y >= 0) {
        T drag = (T)0.001 * sqrt(vx * vx + vy * vy);
        vx -= drag * vx / mass * dt;
        vy -= ((T)9.81 + drag * vy / mass) * dt;
        x += vx * dt;
        y += vy * dt;
    }
    ranges[i] = x;
}

__global__ void ripples(const float2 *sources, int count, float *heights, int n) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float height = 0;
    for (int s = 0; s < count; s++) {
        float dx = x - n * sources[s].x, dy = y - n * sources[s].y;
        float distance = sqrtf(dx * dx + dy * dy);
        height += sinf(distance / 7) / (1 + distance);
    }
    heights[y * n + x] = height;
}

__global__ void lagrange(const double *values, int nodes, const double *x, double *y, int n) {
    int i = thread_index();
    if (i >= n) return;
    double sum = 0;
    for (int j = 0; j < nodes; j++) {
        double term = values[j];
        for (int k = 0; k < nodes; k++)
            if (k != j) term *= (x[i] * (nodes - 1) - k) / (j - k);
        sum += term;
    }
    y[i] = sum;
}

__global__ void neville(const double *values, int nodes, const double *x, double *y, int n) {
    int i = thread_index();
    if (i >= n) return;
    double p[16], t = x[i] * (nodes - 1);
    for (int j = 0; j < nodes; j++) p[j] = values[j];
    for (int level = 1; level < nodes; level++)
        for (int j = 0; j + level < nodes; j++)
            p[j] = ((t - j) * p[j + 1] - (t - j - level) * p[j]) / level;
    y[i] = p[0];
}

__global__ void wave_step(const double *before, const double *now, double *next, int n) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        next[i] = 2 * now[i] - before[i] +
                  0.2 * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n] - 4 * now[i]);
}

__global__ void hough(const float2 *points, int *votes, int n) {
    int i = thread_index();
    if (i >= n) return;
    for (int degree = 0; degree < 180; degree++) {
        float angle = degree * 3.14159265f / 180;
        int distance = (int)(500 * (points[i].x * cosf(angle) + points[i].y * sinf(angle)) + 750);
        atomicAdd(&votes[degree * 1500 + distance], 1);
    }
}

__global__ void hough_by_angle(const float2 *points, int *votes, int n) {
    __shared__ int own[1500];
    for (int k = threadIdx.x; k < 1500; k += blockDim.x) own[k] = 0;
    __syncthreads();
    float angle = blockIdx.x * 3.14159265f / 180, c = cosf(angle), s = sinf(angle);
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        atomicAdd(&own[(int)(500 * (points[i].x * c + points[i].y * s) + 750)], 1);
    __syncthreads();
    for (int k = threadIdx.x; k < 1500; k += blockDim.x) votes[blockIdx.x * 1500 + k] += own[k];
}

__global__ void fit_line(const float *x, const float *y, float *sums, int n) {
    int i = thread_index();
    if (i >= n) return;
    atomicAdd(&sums[0], x[i]);
    atomicAdd(&sums[1], y[i]);
    atomicAdd(&sums[2], x[i] * x[i]);
    atomicAdd(&sums[3], x[i] * y[i]);
}

__global__ void fit_line_shared(const float *x, const float *y, float *sums, int n) {
    __shared__ float own[4];
    if (threadIdx.x < 4) own[threadIdx.x] = 0;
    __syncthreads();
    int i = thread_index();
    if (i < n) {
        atomicAdd(&own[0], x[i]);
        atomicAdd(&own[1], y[i]);
        atomicAdd(&own[2], x[i] * x[i]);
        atomicAdd(&own[3], x[i] * y[i]);
    }
    __syncthreads();
    if (threadIdx.x < 4) atomicAdd(&sums[threadIdx.x], own[threadIdx.x]);
}

__global__ void fit_line_warps(const float *x, const float *y, float *sums, int n) {
    float own[4] = {};
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) {
        own[0] += x[i];
        own[1] += y[i];
        own[2] += x[i] * x[i];
        own[3] += x[i] * y[i];
    }
    for (int k = 0; k < 4; k++) {
        for (int step = 16; step > 0; step /= 2) own[k] += __shfl_down_sync(~0u, own[k], step);
        if (threadIdx.x % 32 == 0) atomicAdd(&sums[k], own[k]);
    }
}

__global__ void transfers(const int2 *parties, const float *amounts, float *balances, int n) {
    int i = thread_index();
    if (i >= n) return;
    atomicAdd(&balances[parties[i].x], -amounts[i]);
    atomicAdd(&balances[parties[i].y], amounts[i]);
}

__global__ void letter_pairs(const byte *text, int *counts, int n) {
    int i = thread_index();
    if (i + 1 < n && text[i] != ' ' && text[i + 1] != ' ')
        atomicAdd(&counts[(text[i] - 'a') * 26 + text[i + 1] - 'a'], 1);
}

__global__ void determinants(const float *matrices, float *results, int size, int n) {
    int i = thread_index();
    if (i >= n) return;
    float a[6][6], product = 1;
    for (int r = 0; r < size; r++)
        for (int c = 0; c < size; c++)
            a[r][c] = matrices[(i * size + r) * size + c] + (r == c ? size : 0);
    for (int k = 0; k < size; k++) {
        product *= a[k][k];
        for (int r = k + 1; r < size; r++) {
            float factor = a[r][k] / a[k][k];
            for (int c = k; c < size; c++) a[r][c] -= factor * a[k][c];
        }
    }
    results[i] = product;
}

__global__ void birthdays(int *people, int n) {
    int i = thread_index(), count = 0;
    if (i >= n) return;
    bool seen[365] = {};
    for (unsigned state = mix(i + 1);; count++) {
        state = state * 1664525 + 1013904223;
        int day = (state >> 8) % 365;
        if (seen[day]) break;
        seen[day] = true;
    }
    people[i] = count + 1;
}

__global__ void longest_rise(const float *series, int *lengths, int size, int n) {
    int i = thread_index(), longest = 0;
    if (i >= n) return;
    float x[100];
    int ending[100];
    for (int k = 0; k < size; k++) x[k] = series[i * size + k];
    for (int k = 0; k < size; k++) {
        ending[k] = 1;
        for (int j = 0; j < k; j++)
            if (x[j] < x[k] && ending[j] >= ending[k]) ending[k] = ending[j] + 1;
        longest = max(longest, ending[k]);
    }
    lengths[i] = longest;
}

__global__ void diffuse(const float *rods, float *result, int steps) {
    __shared__ float heat[2][256];
    int t = threadIdx.x;
    heat[0][t] = rods[thread_index()];
    for (int step = 0; step < steps; step++) {
        __syncthreads();
        const float *now = heat[step % 2];
        heat[1 - step % 2][t] =
            t == 0 || t == 255 ? now[t] : now[t] + 0.25f * (now[t - 1] - 2 * now[t] + now[t + 1]);
    }
    result[thread_index()] = heat[steps % 2][t];
}

__global__ void close_pairs(const float2 *points, int *counts, int n, float reach) {
    int i = thread_index(), count = 0;
    for (int j = 0; j < n; j++) {
        float dx = points[i].x - points[j].x, dy = points[i].y - points[j].y;
        if (dx * dx + dy * dy < reach * reach) count++;
    }
    counts[i] = count - 1;
}

__global__ void close_pairs_tiled(const float2 *points, int *counts, int n, float reach) {
    __shared__ float2 tile[64];
    float2 own = points[thread_index()];
    int count = 0;
    for (int from = 0; from < n; from += 64) {
        tile[threadIdx.x] = points[from + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < 64; j++) {
            float dx = own.x - tile[j].x, dy = own.y - tile[j].y;
            if (dx * dx + dy * dy < reach * reach) count++;
        }
        __syncthreads();
    }
    counts[thread_index()] = count - 1;
}

__global__ void times_table(int *table, int n) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) table[y * n + x] = (x + 1) * (y + 1);
}

__global__ void lowest_price(const float *prices, int *day, int n) {
    int best = 0;
    for (int k = 1; k < n; k++)
        if (prices[k] < prices[best]) best = k;
    *day = best;
}

__global__ void polynomial_product(const float *a, const float *b, float *c, int n) {
    int k = thread_index();
    if (k >= 2 * n - 1) return;
    float sum = 0;
    for (int j = max(0, k - n + 1); j <= min(k, n - 1); j++) sum += a[j] * b[k - j];
    c[k] = sum;
}

__global__ void clear(float *c, int n) {
    if (thread_index() < n) c[thread_index()] = 0;
}

__global__ void polynomial_product_atomic(const float *a, const float *b, float *c, int n) {
    int j = thread_index(), k = blockIdx.y * blockDim.y + threadIdx.y;
    if (j < n && k < n) atomicAdd(&c[j + k], a[j] * b[k]);
}

__global__ void cross_out(bool *composite, int limit) {
    int p = thread_index() + 2;
    if (p * p > limit) return;
    for (int multiple = p * p; multiple <= limit; multiple += p) composite[multiple] = true;
}

__global__ void cross_out_by_block(bool *composite, int limit) {
    int p = blockIdx.x + 2;
    for (int multiple = p * (p + threadIdx.x); multiple <= limit; multiple += p * blockDim.x)
        composite[multiple] = true;
}

static byte *prose(int length) {
    return upload<byte>(length, [](unsigned i) {
        return "        eeeeettttaaaooiiinnnsshhrrddllcumwfgypbvk"[mix(i) % 49];
    });
}

static void memory() {
    int n = 32 * 48 * 12544;
    run("layout/by_input", [] { channels_last<<<dim3(49, 48, 32), 256>>>(in, out, 48, 12544); });
    run("layout/by_output",
        [=] { channels_last_by_output<<<blocks(n, 256), 256>>>(in, out, 48, 12544, n); });
    int3 *faces = upload<int3>(3000000, [](unsigned i) {
        return make_int3(mix(3 * i) % 1500000, mix(3 * i + 1) % 1500000, mix(3 * i + 2) % 1500000);
    });
    run("areas/random",
        [=] { triangle_areas<<<blocks(3000000, 256), 256>>>((float3 *)in, faces, out, 3000000); });
    run("variances/thread",
        [] { row_variances<<<blocks(30000, 256), 256>>>(in, out, 30000, 600); });
    run("variances/block",
        [] { row_variances_by_block<<<30000, 128, 128 * sizeof(float)>>>(in, out, 600); });
    std::vector<unsigned> slots(3000017);
    for (unsigned i = 0; i < 2000000; i++) {
        unsigned key = mix(~(2 * i));
        size_t slot = key % slots.size();
        while (slots[slot]) slot = (slot + 1) % slots.size();
        slots[slot] = key;
    }
    unsigned *table = upload<unsigned>(slots.size(), [&](unsigned i) { return slots[i]; });
    run("members/probing",
        [=] { is_member<<<15625, 256>>>(table, 3000017, noise, (bool *)out, 4000000); });
}

static void bytes() {
    int n = 12000000;
    byte *text = prose(n), *result = (byte *)out, *image = (byte *)noise;
    byte *key = upload<byte>(5, [](unsigned i) { return "lemon"[i]; });
    run("vigenere/thread", [=] { vigenere<<<blocks(n, 512), 512>>>(text, key, 5, result, n); });
    run("vigenere/chunks", [=] { vigenere_chunks<<<256, 256>>>(text, key, 5, result, n); });
    run("thumbnail/pixel",
        [=] { thumbnail<<<dim3(63, 47), dim3(16, 16)>>>(image, result, 4000, 3000); });
    run("gamma/powf", [=] { gamma_correct<<<blocks(n, 256), 256>>>(image, result, n, 2.2f); });
    run("gamma/table", [=] { gamma_by_table<<<1024, 256>>>(image, result, n, 2.2f); });
    int *counts = zeros<int>(26 * 26);
    run("letter_pairs/atomic", [=] { letter_pairs<<<15625, 256>>>(text, counts, 4000000); });
}

static void computing() {
    int *whole = (int *)out;
    double *answers = (double *)out;
    dim3 tile(16, 16);
    run("julia/float", [=] { julia<float><<<dim3(120, 68), tile>>>(whole, 1920, 1080, 500); });
    run("julia/double", [=] { julia<double><<<dim3(120, 68), tile>>>(whole, 1920, 1080, 500); });
    run("factors/thread", [] { largest_factors<<<2 * K, 256>>>(noise, (unsigned *)out, M / 2); });
    int *features = upload<int>(10 * K, [](unsigned i) {
        return i % K >= 8 && mix(~i) % 6 == 0 ? -1 : (int)(mix(i) % 20);
    });
    run("forest/thread",
        [=] { classify<<<1954, 256>>>(in, features, in + 16 * M, whole, 500000); });
    run("projectile/float", [] { projectile<<<782, 256>>>(in, out, 200000); });
    run("projectile/double", [=] { projectile<<<782, 256>>>(doubles, answers, 200000); });
    run("ripples/pixel", [=] { ripples<<<dim3(94, 94), tile>>>((float2 *)in, 16, out, 1500); });
    run("interpolate/lagrange",
        [=] { lagrange<<<2 * K, 256>>>(doubles + M, 10, doubles, answers, M / 2); });
    run("interpolate/neville",
        [=] { neville<<<2 * K, 256>>>(doubles + M, 10, doubles, answers, M / 2); });
    run("wave/double",
        [=] { wave_step<<<dim3(88, 88), tile>>>(doubles, doubles + 2 * M, answers, 1400); });
}

static void atomics() {
    int *votes = zeros<int>(180 * 1500);
    run("hough/global", [=] { hough<<<blocks(50000, 128), 128>>>((float2 *)in, votes, 50000); });
    run("hough/shared", [=] { hough_by_angle<<<180, 256>>>((float2 *)in, votes, 50000); });
    float *sums = zeros<float>(4), *balances = zeros<float>(50000);
    run("fit/global", [=] { fit_line<<<1172, 256>>>(in, in + M, sums, 300000); });
    run("fit/shared", [=] { fit_line_shared<<<1172, 256>>>(in, in + M, sums, 300000); });
    run("fit/warps", [=] { fit_line_warps<<<128, 256>>>(in, in + M, sums, 300000); });
    int2 *parties = upload<int2>(
        5 * M, [](unsigned i) { return make_int2(mix(2 * i) % 50000, mix(2 * i + 1) % 50000); });
    run("transfers/atomic", [=] { transfers<<<20 * K, 256>>>(parties, in, balances, 5 * M); });
    run("polynomials/thread", [] { polynomial_product<<<32, 256>>>(in, in + M, out, 4000); });
    run("polynomials/atomic", [] {
        clear<<<32, 256>>>(out, 7999);
        polynomial_product_atomic<<<dim3(250, 250), dim3(16, 16)>>>(in, in + M, out, 4000);
    });
}

static void local_and_shared() {
    int *whole = (int *)out;
    run("determinants/local", [] { determinants<<<3907, 128>>>(in, out, 5, 500000); });
    run("birthdays/local", [=] { birthdays<<<3907, 256>>>(whole, 1000000); });
    run("longest_rise/local", [=] { longest_rise<<<391, 128>>>(in, whole, 100, 50000); });
    run("diffuse_1/shared", [] { diffuse<<<1, 256>>>(in, out, 2000); });
    run("diffuse_4000/shared", [] { diffuse<<<4000, 256>>>(in, out, 200); });
    run("close_pairs/global",
        [=] { close_pairs<<<256, 64>>>((float2 *)in, whole, 16 * K, 0.02f); });
    run("close_pairs/tiled",
        [=] { close_pairs_tiled<<<256, 64>>>((float2 *)in, whole, 16 * K, 0.02f); });
}

static void grids() {
    int *whole = (int *)out;
    run("times_12/block", [=] { times_table<<<1, dim3(12, 12)>>>(whole, 12); });
    run("times_5000/4x4", [=] { times_table<<<dim3(1250, 1250), dim3(4, 4)>>>(whole, 5000); });
    run("times_5000/32x32", [=] { times_table<<<dim3(157, 157), dim3(32, 32)>>>(whole, 5000); });
    run("lowest/one_thread", [=] { lowest_price<<<1, 1>>>(in, whole, 10000); });
    bool *composite = (bool *)zeros<byte>(100001);
    run("sieve/thread", [=] { cross_out<<<3, 128>>>(composite, 100000); });
    run("sieve/block", [=] { cross_out_by_block<<<315, 128>>>(composite, 100000); });
}

int main(int argc, char **argv) {
    start(argc, argv);
    memory();
    bytes();
    computing();
    atomics();
    local_and_shared();
    grids();
    return 0;
}
