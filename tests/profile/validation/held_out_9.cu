// A ninth set of kernels as students write them, committed before they were measured or predicted.
#include "cases.h"

using byte = unsigned char;

constexpr int WIDTH = 1920, HEIGHT = 1080;

template <class T> static T *zeros(size_t count) {
    return upload<T>(count, [](unsigned) { return T(); });
}

template <class T> static T *to_device(const std::vector<T> &host) {
    return upload<T>(host.size(), [&](unsigned i) { return host[i]; });
}

static void permutation(int *items, int n, unsigned seed) {
    for (int i = 0; i < n; i++) items[i] = i;
    for (int i = n - 1; i > 0; i--) std::swap(items[i], items[mix(mix(seed) + i) % (i + 1)]);
}

// A chequered ramp with some grain, in (0, 1).
static float *photograph() {
    return upload<float>(WIDTH * HEIGHT, [](unsigned i) {
        int x = i % WIDTH, y = i / WIDTH;
        return 0.4f * x / WIDTH + 0.4f * ((x / 150 + y / 110) % 2) + 0.1f * uniform(i);
    });
}

__device__ float next_random(unsigned &state) {
    state = state * 1664525u + 1013904223u;
    return (state >> 8) / 16777216.0f;
}

// Strided and random access

__global__ void z_order_by_pixel(const float *image, float *curve, int bits) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y, code = 0;
    for (int b = 0; b < bits; b++) code |= (x >> b & 1) << (2 * b) | (y >> b & 1) << (2 * b + 1);
    curve[code] = image[(y << bits) + x];
}

__global__ void z_order_by_code(const float *image, float *curve, int bits) {
    int code = thread_index(), x = 0, y = 0;
    for (int b = 0; b < bits; b++) {
        x |= (code >> (2 * b) & 1) << b;
        y |= (code >> (2 * b + 1) & 1) << b;
    }
    curve[code] = image[(y << bits) + x];
}

__global__ void diagonal_sums(const float *a, float *sums, int n) {
    int d = thread_index();
    if (d >= n) return;
    float sum = 0;
    for (int row = 0; row + d < n; row++) sum += a[row * n + row + d];
    sums[d] = sum;
}

__global__ void diagonal_sums_by_block(const float *a, float *sums, int n) {
    __shared__ float partial[128];
    int d = blockIdx.x, t = threadIdx.x;
    float sum = 0;
    for (int row = t; row + d < n; row += blockDim.x) sum += a[row * n + row + d];
    partial[t] = sum;
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0) sums[d] = partial[0];
}

__global__ void tour_lengths(const int *tours, const float *distance, float *lengths, int count,
                             int cities) {
    int t = thread_index();
    if (t >= count) return;
    float length = 0;
    for (int k = 0; k < cities; k++) {
        int from = tours[t * cities + k], to = tours[t * cities + (k + 1) % cities];
        length += distance[from * cities + to];
    }
    lengths[t] = length;
}

__global__ void tour_lengths_by_warp(const int *tours, const float *distance, float *lengths,
                                     int count, int cities) {
    int t = thread_index() / 32, lane = threadIdx.x % 32;
    if (t >= count) return;
    const int *tour = tours + t * cities;
    float length = 0;
    for (int k = lane; k < cities; k += 32)
        length += distance[tour[k] * cities + tour[k + 1 < cities ? k + 1 : 0]];
    for (int offset = 16; offset > 0; offset /= 2)
        length += __shfl_down_sync(0xFFFFFFFF, length, offset);
    if (lane == 0) lengths[t] = length;
}

constexpr int FEATURES = 24, NODES = 2047;

struct Node {
    int feature;  // -1 in a leaf
    float value;
};

__device__ float ask_tree(const Node *tree, const float *sample) {
    int at = 0;
    while (tree[at].feature >= 0)
        at = sample[tree[at].feature] < tree[at].value ? 2 * at + 1 : 2 * at + 2;
    return tree[at].value;
}

__global__ void forest(const Node *nodes, const float *samples, float *scores, int n, int trees) {
    int i = thread_index();
    if (i >= n) return;
    float sum = 0;
    for (int t = 0; t < trees; t++) sum += ask_tree(nodes + t * NODES, samples + i * FEATURES);
    scores[i] = sum / trees;
}

__global__ void forest_by_tree(const Node *nodes, const float *samples, float *scores, int n) {
    int i = thread_index();
    if (i >= n) return;
    atomicAdd(&scores[i], ask_tree(nodes + blockIdx.y * NODES, samples + i * FEATURES) / gridDim.y);
}

static void access_patterns() {
    run("z_order/by_pixel",
        [] { z_order_by_pixel<<<dim3(256, 256), dim3(16, 16)>>>(in, out, 12); });
    run("z_order/by_code", [] { z_order_by_code<<<64 * K, 256>>>(in, out, 12); });
    run("diagonals/thread", [] { diagonal_sums<<<blocks(5000, 128), 128>>>(in, out, 5000); });
    run("diagonals/block", [] { diagonal_sums_by_block<<<5000, 128>>>(in, out, 5000); });

    constexpr int TOURS = 20000, CITIES = 400;
    std::vector<int> population(TOURS * CITIES);
    for (int t = 0; t < TOURS; t++) permutation(&population[t * CITIES], CITIES, t);
    int *tours = to_device(population);
    run("tours/thread",
        [=] { tour_lengths<<<blocks(TOURS, 128), 128>>>(tours, in, out, TOURS, CITIES); });
    run("tours/warp",
        [=] { tour_lengths_by_warp<<<TOURS / 8, 256>>>(tours, in, out, TOURS, CITIES); });

    constexpr int SAMPLES = 100000, TREES = 50;
    Node *nodes = upload<Node>(TREES * NODES, [](unsigned i) {
        unsigned at = i % NODES;
        bool leaf = at >= NODES / 2 || (at >= 15 && mix(i + 77) % 6 == 0);
        return Node{leaf ? -1 : (int)(mix(~i) % FEATURES), 0.2f + 0.6f * uniform(i)};
    });
    float *scores = zeros<float>(SAMPLES);
    run("forest/by_sample",
        [=] { forest<<<blocks(SAMPLES, 256), 256>>>(nodes, in, scores, SAMPLES, TREES); });
    run("forest/by_tree", [=] {
        cudaMemset(scores, 0, SAMPLES * sizeof(float));
        forest_by_tree<<<dim3(blocks(SAMPLES, 256), TREES), 256>>>(nodes, in, scores, SAMPLES);
    });
}

// Bytes

__device__ void put_colour(byte *pixel, int luma, int u, int v) {
    int c = 298 * (luma - 16) + 128;
    pixel[0] = min(max((c + 409 * v) >> 8, 0), 255);
    pixel[1] = min(max((c - 100 * u - 208 * v) >> 8, 0), 255);
    pixel[2] = min(max((c + 516 * u) >> 8, 0), 255);
}

__global__ void yuv_to_rgb(const byte *luma, const byte *u, const byte *v, byte *rgb, int width,
                           int height) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int i = y * width + x, chroma = y / 2 * (width / 2) + x / 2;
    put_colour(rgb + 3 * i, luma[i], u[chroma] - 128, v[chroma] - 128);
}

__global__ void yuv_to_rgb_by_quad(const byte *luma, const byte *u, const byte *v, byte *rgb,
                                   int width, int height) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width / 2 || y >= height / 2) return;
    int blue = u[y * (width / 2) + x] - 128, red = v[y * (width / 2) + x] - 128;
    for (int dy = 0; dy < 2; dy++)
        for (int dx = 0; dx < 2; dx++) {
            int i = (2 * y + dy) * width + 2 * x + dx;
            put_colour(rgb + 3 * i, luma[i], blue, red);
        }
}

// Descriptors have 256 bits.
template <class Word>
__global__ void best_descriptor(const Word *queries, const Word *known, int *matches, int n,
                                int count) {
    constexpr int WORDS = 32 / sizeof(Word);
    int q = thread_index(), best = 0, least = 257;
    if (q >= n) return;
    for (int k = 0; k < count; k++) {
        int different = 0;
        for (int w = 0; w < WORDS; w++)
            different += __popc(queries[q * WORDS + w] ^ known[k * WORDS + w]);
        if (different < least) {
            least = different;
            best = k;
        }
    }
    matches[q] = best;
}

__global__ void sum_csv_lines(const char *text, const int *starts, int *totals, int lines) {
    int line = thread_index(), total = 0, number = 0;
    if (line >= lines) return;
    for (int at = starts[line]; text[at] != '\n'; at++) {
        if (text[at] == ',') {
            total += number;
            number = 0;
        } else {
            number = 10 * number + text[at] - '0';
        }
    }
    totals[line] = total + number;
}

static void bytes() {
    auto random_byte = [](unsigned i) { return (byte)mix(i); };
    constexpr int W = 3840, H = 2160;
    byte *luma = upload<byte>(W * H * 3 / 2, random_byte), *u = luma + W * H, *v = u + W * H / 4;
    byte *rgb = zeros<byte>(3 * W * H);
    run("yuv/by_pixel",
        [=] { yuv_to_rgb<<<dim3(W / 16, H / 16), dim3(16, 16)>>>(luma, u, v, rgb, W, H); });
    run("yuv/by_quad", [=] {
        dim3 grid(blocks(W / 2, 32), blocks(H / 2, 8));
        yuv_to_rgb_by_quad<<<grid, dim3(32, 8)>>>(luma, u, v, rgb, W, H);
    });

    constexpr int QUERIES = 30000, KNOWN = 600;
    int *results = (int *)out;
    unsigned *known = noise + M;
    run("descriptors/bytes", [=] {
        best_descriptor<<<blocks(QUERIES, 128), 128>>>((byte *)noise, (byte *)known, results,
                                                       QUERIES, KNOWN);
    });
    run("descriptors/words", [=] {
        best_descriptor<<<blocks(QUERIES, 128), 128>>>(noise, known, results, QUERIES, KNOWN);
    });

    constexpr int LINES = 400000;
    std::vector<char> file;
    std::vector<int> offsets;
    for (unsigned line = 0; line < LINES; line++) {
        offsets.push_back((int)file.size());
        for (unsigned left = 4 + mix(line) % 12; left > 0; left--) {
            for (unsigned digits = 1 + mix(16 * line + left) % 5; digits > 0; digits--)
                file.push_back('0' + mix((unsigned)file.size()) % 10);
            file.push_back(left > 1 ? ',' : '\n');
        }
    }
    char *text = to_device(file);
    int *starts = to_device(offsets);
    run("csv/by_line",
        [=] { sum_csv_lines<<<blocks(LINES, 256), 256>>>(text, starts, results, LINES); });
}

// Divergence and uneven work

__device__ float distance_to_scene(float x, float y, float z) {
    float ring = sqrtf(x * x + (z - 4) * (z - 4)) - 1.2f;
    float torus = sqrtf(ring * ring + (y + 0.5f) * (y + 0.5f)) - 0.35f;
    float ball = sqrtf((x - 1) * (x - 1) + (y - 0.7f) * (y - 0.7f) + (z - 5) * (z - 5)) - 0.8f;
    return fminf(fminf(torus, ball), y + 1);
}

__global__ void march_rays(float *depth, int width, int height) {
    int px = thread_index(), py = blockIdx.y * blockDim.y + threadIdx.y;
    if (px >= width || py >= height) return;
    float dx = (px - width / 2.0f) / height, dy = (height / 2.0f - py) / height;
    float dz = 1 / sqrtf(dx * dx + dy * dy + 1), t = 0;
    dx *= dz;
    dy *= dz;
    for (int step = 0; step < 200 && t < 50; step++) {
        float d = distance_to_scene(t * dx, t * dy, t * dz);
        if (d < 0.001f) break;
        t += d;
    }
    depth[py * width + px] = t;
}

__global__ void poisson_arrivals(const float *rates, int *arrivals, int n) {
    int i = thread_index();
    if (i >= n) return;
    unsigned state = mix(i + 1);
    int count = 0;
    for (float time = 0;; count++) {
        time -= logf(1 - next_random(state)) / rates[i];
        if (time > 1) break;
    }
    arrivals[i] = count;
}

template <class Integer> __global__ void recurring_digits(int *periods, int limit) {
    int i = thread_index();
    if (i < 2 || i >= limit) return;
    Integer n = i;
    while (n % 2 == 0) n /= 2;
    while (n % 5 == 0) n /= 5;
    int period = 0;
    if (n > 1) {
        Integer rest = 1;
        do {
            rest = rest * 10 % n;
            period++;
        } while (rest != 1);
    }
    periods[i] = period;
}

__device__ double damped(double x, double omega) { return sin(omega * x) / (1 + x * x); }

__device__ double simpson(double a, double b, double omega) {
    return (b - a) / 6 * (damped(a, omega) + 4 * damped((a + b) / 2, omega) + damped(b, omega));
}

__global__ void adaptive_simpson(const double *frequencies, double *areas, int n) {
    int i = thread_index();
    if (i >= n) return;
    double lefts[20], rights[20], omega = 1 + 9 * frequencies[i], area = 0;
    lefts[0] = 0;
    rights[0] = 3;
    for (int top = 1; top > 0;) {
        top--;
        double a = lefts[top], b = rights[top], middle = (a + b) / 2;
        double halves = simpson(a, middle, omega) + simpson(middle, b, omega);
        if (fabs(halves - simpson(a, b, omega)) < 1e-7 || top + 2 > 20) {
            area += halves;
        } else {
            lefts[top] = middle;
            rights[top++] = b;
            lefts[top] = a;
            rights[top++] = middle;
        }
    }
    areas[i] = area;
}

static void divergence() {
    int *results = (int *)out;
    run("march/16x16", [] {
        march_rays<<<dim3(WIDTH / 16, blocks(HEIGHT, 16)), dim3(16, 16)>>>(out, WIDTH, HEIGHT);
    });
    constexpr int SHOPS = 1000000;
    float *alike = upload<float>(SHOPS, [](unsigned i) { return 18 + 4 * uniform(i); });
    float *skewed = upload<float>(SHOPS, [](unsigned i) { return 2 / (uniform(i) + 0.005f); });
    run("arrivals_alike/thread",
        [=] { poisson_arrivals<<<blocks(SHOPS, 256), 256>>>(alike, results, SHOPS); });
    run("arrivals_skewed/thread",
        [=] { poisson_arrivals<<<blocks(SHOPS, 256), 256>>>(skewed, results, SHOPS); });
    run("recurring/int", [=] { recurring_digits<int><<<125, 64>>>(results, 8000); });
    run("recurring/long_long", [=] { recurring_digits<long long><<<125, 64>>>(results, 8000); });
    run("simpson/stack",
        [] { adaptive_simpson<<<blocks(40000, 64), 64>>>(doubles, (double *)out, 40000); });
}

// Division, sines and doubles

struct Date {
    int year, day, minute;
};

__device__ int days_in(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 366 : 365;
}

__global__ void dates_by_counting(const long long *milliseconds, Date *dates, int n) {
    int i = thread_index();
    if (i >= n) return;
    int day = milliseconds[i] / 86400000, year = 1970;
    while (day >= days_in(year)) day -= days_in(year++);
    dates[i] = {year, day, (int)(milliseconds[i] / 60000 % 1440)};
}

// Right from 1970 to 2099.
__global__ void dates_by_formula(const long long *milliseconds, Date *dates, int n) {
    int i = thread_index();
    if (i >= n) return;
    int day = milliseconds[i] / 86400000, years = (4 * day + 2) / 1461;
    dates[i] = {1970 + years, day - (1461 * years + 1) / 4, (int)(milliseconds[i] / 60000 % 1440)};
}

template <class T> __global__ void arm_tips(const T *joints, T *xs, T *ys, int n, int links) {
    int i = thread_index();
    if (i >= n) return;
    T angle = 0, x = 0, y = 0;
    for (int k = 0; k < links; k++) {
        angle += joints[k * n + i];
        x += cos(angle) / (k + 1);
        y += sin(angle) / (k + 1);
    }
    xs[i] = x;
    ys[i] = y;
}

__global__ void arm_tips_fast(const float *joints, float *xs, float *ys, int n, int links) {
    int i = thread_index();
    if (i >= n) return;
    float angle = 0, x = 0, y = 0;
    for (int k = 0; k < links; k++) {
        angle += joints[k * n + i];
        float length = __fdividef(1, k + 1);
        x += length * __cosf(angle);
        y += length * __sinf(angle);
    }
    xs[i] = x;
    ys[i] = y;
}

__global__ void grating(float *screen, int n, int slits, int colours) {
    int i = thread_index();
    if (i >= n) return;
    float x = (i + 0.5f) / n, sine = x / sqrtf(x * x + 4), light = 0;
    for (int c = 0; c < colours; c++) {
        float wavelength = 0.4f + 0.3f * c / colours;
        float across = 3.14159f * 2 * sine / wavelength, between = 5 * across;
        float amplitude = sinf(across) / across * sinf(slits * between) / sinf(between);
        light += amplitude * amplitude;
    }
    screen[i] = light / colours;
}

__global__ void cholesky_log_det(const double *matrices, double *logs, int count, int n) {
    int m = thread_index();
    if (m >= count) return;
    const double *a = matrices + m * n * n;
    double lower[16][16], total = 0;
    for (int r = 0; r < n; r++) {
        for (int c = 0; c <= r; c++) {
            double sum = a[r * n + c];
            for (int k = 0; k < c; k++) sum -= lower[r][k] * lower[c][k];
            lower[r][c] = r == c ? sqrt(sum) : sum / lower[c][c];
        }
        total += 2 * log(lower[r][r]);
    }
    logs[m] = total;
}

__global__ void sensor_noise_welford(const double *readings, double *deviations, int sensors,
                                     int times) {
    int s = thread_index();
    if (s >= sensors) return;
    double mean = 0, squares = 0;
    for (int t = 0; t < times; t++) {
        double x = readings[t * sensors + s], change = x - mean;
        mean += change / (t + 1);
        squares += change * (x - mean);
    }
    deviations[s] = sqrt(squares / (times - 1));
}

__global__ void sensor_noise_two_passes(const double *readings, double *deviations, int sensors,
                                        int times) {
    int s = thread_index();
    if (s >= sensors) return;
    double mean = 0, squares = 0;
    for (int t = 0; t < times; t++) mean += readings[t * sensors + s];
    mean /= times;
    for (int t = 0; t < times; t++) squares += pow(readings[t * sensors + s] - mean, 2.0);
    deviations[s] = sqrt(squares / (times - 1));
}

static void arithmetic() {
    constexpr int EVENTS = 3000000;
    long long *stamps = upload<long long>(
        EVENTS, [](unsigned i) { return mix(i) % 1750000000 * 1000LL + i % 1000; });
    Date *dates = (Date *)out;
    run("dates/counting",
        [=] { dates_by_counting<<<blocks(EVENTS, 256), 256>>>(stamps, dates, EVENTS); });
    run("dates/formula",
        [=] { dates_by_formula<<<blocks(EVENTS, 256), 256>>>(stamps, dates, EVENTS); });

    constexpr int POSES = 500000;
    double *answers = (double *)out;
    run("arm/float", [] { arm_tips<<<blocks(POSES, 256), 256>>>(in, out, out + M, POSES, 7); });
    run("arm/fast", [] { arm_tips_fast<<<blocks(POSES, 256), 256>>>(in, out, out + M, POSES, 7); });
    run("arm/double",
        [=] { arm_tips<<<blocks(POSES, 256), 256>>>(doubles, answers, answers + M, POSES, 7); });
    run("grating/thread", [] { grating<<<blocks(200000, 256), 256>>>(out, 200000, 12, 150); });

    constexpr int MATRICES = 30000, N = 12;
    double *matrices = upload<double>(MATRICES * N * N, [](unsigned i) {
        unsigned first = i - i % (N * N), r = i / N % N, c = i % N;
        return uniform(first + std::min(r, c) * N + std::max(r, c)) + (r == c ? N : 0);
    });
    run("cholesky/local",
        [=] { cholesky_log_det<<<blocks(MATRICES, 128), 128>>>(matrices, answers, MATRICES, N); });
    run("sensors/welford",
        [=] { sensor_noise_welford<<<blocks(16000, 128), 128>>>(doubles, answers, 16000, 250); });
    run("sensors/two_passes", [=] {
        sensor_noise_two_passes<<<blocks(16000, 128), 128>>>(doubles, answers, 16000, 250);
    });
}

// Atomics

__global__ void fern(unsigned *image, int size, int points) {
    unsigned state = mix(thread_index() + 1);
    float x = 0, y = 0;
    for (int k = -20; k < points; k++) {
        float choice = next_random(state), old = x;
        if (choice < 0.01f) {
            x = 0;
            y = 0.16f * y;
        } else if (choice < 0.86f) {
            x = 0.85f * old + 0.04f * y;
            y = -0.04f * old + 0.85f * y + 1.6f;
        } else if (choice < 0.93f) {
            x = 0.2f * old - 0.26f * y;
            y = 0.23f * old + 0.22f * y + 1.6f;
        } else {
            x = -0.15f * old + 0.28f * y;
            y = 0.26f * old + 0.24f * y + 0.44f;
        }
        int column = (x + 3) / 6 * size, row = y / 10 * size;
        if (k >= 0 && column >= 0 && column < size && row >= 0 && row < size)
            atomicAdd(&image[row * size + column], 1);
    }
}

constexpr int SKETCH = 2048;

__global__ void distinct_sketch(const unsigned *visitors, int *sketch, int n) {
    int i = thread_index();
    if (i >= n) return;
    unsigned hash = mix(visitors[i]);
    atomicMax(&sketch[hash % SKETCH], __clz(hash | (SKETCH - 1)) + 1);
}

__global__ void distinct_sketch_shared(const unsigned *visitors, int *sketch, int n) {
    __shared__ int mine[SKETCH];
    for (int k = threadIdx.x; k < SKETCH; k += blockDim.x) mine[k] = 0;
    __syncthreads();
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) {
        unsigned hash = mix(visitors[i]);
        atomicMax(&mine[hash % SKETCH], __clz(hash | (SKETCH - 1)) + 1);
    }
    __syncthreads();
    for (int k = threadIdx.x; k < SKETCH; k += blockDim.x) atomicMax(&sketch[k], mine[k]);
}

constexpr int CELL = 8, DIRECTIONS = 9, CELLS_ACROSS = WIDTH / CELL, CELLS_DOWN = HEIGHT / CELL;

__device__ int gradient(const float *image, int x, int y, float &strength) {
    float gx = image[y * WIDTH + min(x + 1, WIDTH - 1)] - image[y * WIDTH + max(x - 1, 0)];
    float gy = image[min(y + 1, HEIGHT - 1) * WIDTH + x] - image[max(y - 1, 0) * WIDTH + x];
    strength = sqrtf(gx * gx + gy * gy);
    return (int)((atan2f(gy, gx) + 3.1416f) / 3.1416f * DIRECTIONS) % DIRECTIONS;
}

__global__ void orientations(const float *image, float *cells) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= WIDTH || y >= HEIGHT) return;
    float strength;
    int direction = gradient(image, x, y, strength);
    atomicAdd(&cells[(y / CELL * CELLS_ACROSS + x / CELL) * DIRECTIONS + direction], strength);
}

__global__ void orientations_shared(const float *image, float *cells) {
    __shared__ float bins[DIRECTIONS];
    int t = threadIdx.y * CELL + threadIdx.x;
    if (t < DIRECTIONS) bins[t] = 0;
    __syncthreads();
    float strength;
    int direction = gradient(image, thread_index(), blockIdx.y * CELL + threadIdx.y, strength);
    atomicAdd(&bins[direction], strength);
    __syncthreads();
    if (t < DIRECTIONS) cells[(blockIdx.y * CELLS_ACROSS + blockIdx.x) * DIRECTIONS + t] = bins[t];
}

__global__ void orientations_local(const float *image, float *cells) {
    int cell = thread_index();
    if (cell >= CELLS_ACROSS * CELLS_DOWN) return;
    int left = cell % CELLS_ACROSS * CELL, top = cell / CELLS_ACROSS * CELL;
    float bins[DIRECTIONS] = {};
    for (int y = top; y < top + CELL; y++)
        for (int x = left; x < left + CELL; x++) {
            float strength;
            int direction = gradient(image, x, y, strength);
            bins[direction] += strength;
        }
    for (int d = 0; d < DIRECTIONS; d++) cells[cell * DIRECTIONS + d] = bins[d];
}

__global__ void triplet_product(const int *rows, const int *columns, const double *values,
                                const double *x, double *y, int entries) {
    int e = thread_index();
    if (e < entries) atomicAdd(&y[rows[e]], values[e] * x[columns[e]]);
}

constexpr int BUCKETS = 100;

__global__ void deal_to_buckets(const float *x, float *buckets, int *sizes, int n, int room) {
    int i = thread_index();
    if (i >= n) return;
    int b = min((int)(x[i] * BUCKETS), BUCKETS - 1), place = atomicAdd(&sizes[b], 1);
    if (place < room) buckets[b * room + place] = x[i];
}

__global__ void deal_to_buckets_shared(const float *x, float *buckets, int *sizes, int n,
                                       int room) {
    __shared__ int counts[BUCKETS], firsts[BUCKETS];
    int i = thread_index(), t = threadIdx.x, b = 0, place = 0;
    if (t < BUCKETS) counts[t] = 0;
    __syncthreads();
    if (i < n) {
        b = min((int)(x[i] * BUCKETS), BUCKETS - 1);
        place = atomicAdd(&counts[b], 1);
    }
    __syncthreads();
    if (t < BUCKETS) firsts[t] = atomicAdd(&sizes[t], counts[t]);
    __syncthreads();
    if (i < n && firsts[b] + place < room) buckets[b * room + firsts[b] + place] = x[i];
}

static void atomics() {
    unsigned *canvas = zeros<unsigned>(800 * 800);
    run("fern/atomic", [=] {
        cudaMemset(canvas, 0, 800 * 800 * sizeof(unsigned));
        fern<<<200, 256>>>(canvas, 800, 200);
    });

    constexpr int VISITS = 5000000;
    int *sketch = zeros<int>(SKETCH);
    run("distinct/global", [=] {
        cudaMemset(sketch, 0, SKETCH * sizeof(int));
        distinct_sketch<<<blocks(VISITS, 256), 256>>>(noise, sketch, VISITS);
    });
    run("distinct/shared", [=] {
        cudaMemset(sketch, 0, SKETCH * sizeof(int));
        distinct_sketch_shared<<<256, 512>>>(noise, sketch, VISITS);
    });

    constexpr int CELLS = CELLS_ACROSS * CELLS_DOWN;
    float *image = photograph(), *cells = zeros<float>(CELLS * DIRECTIONS);
    run("orientations/global", [=] {
        cudaMemset(cells, 0, CELLS * DIRECTIONS * sizeof(float));
        orientations<<<dim3(WIDTH / 16, blocks(HEIGHT, 16)), dim3(16, 16)>>>(image, cells);
    });
    run("orientations/shared", [=] {
        orientations_shared<<<dim3(CELLS_ACROSS, CELLS_DOWN), dim3(CELL, CELL)>>>(image, cells);
    });
    run("orientations/local",
        [=] { orientations_local<<<blocks(CELLS, 128), 128>>>(image, cells); });

    constexpr int ROWS = 200000, PER_ROW = 20, ENTRIES = ROWS * PER_ROW;
    double *y = zeros<double>(ROWS);
    std::vector<int> order(ENTRIES);
    permutation(order.data(), ENTRIES, 9);
    for (bool sorted : {true, false}) {
        auto entry = [&](unsigned i) { return sorted ? i : (unsigned)order[i]; };
        int *rows = upload<int>(ENTRIES, [&](unsigned i) { return entry(i) / PER_ROW; });
        int *columns = upload<int>(ENTRIES, [&](unsigned i) { return mix(~entry(i)) % ROWS; });
        double *values = upload<double>(ENTRIES, [&](unsigned i) { return uniform(entry(i)); });
        run(sorted ? "triplets/sorted" : "triplets/shuffled", [=] {
            cudaMemset(y, 0, ROWS * sizeof(double));
            triplet_product<<<blocks(ENTRIES, 256), 256>>>(rows, columns, values, doubles, y,
                                                           ENTRIES);
        });
    }

    constexpr int ITEMS = 2000000, ROOM = 25000;
    int *sizes = zeros<int>(BUCKETS);
    run("buckets/global", [=] {
        cudaMemset(sizes, 0, BUCKETS * sizeof(int));
        deal_to_buckets<<<blocks(ITEMS, 256), 256>>>(in, out, sizes, ITEMS, ROOM);
    });
    run("buckets/shared", [=] {
        cudaMemset(sizes, 0, BUCKETS * sizeof(int));
        deal_to_buckets_shared<<<blocks(ITEMS, 1024), 1024>>>(in, out, sizes, ITEMS, ROOM);
    });
}

// Local arrays

// Groups 0 to 8 are the rows, then come the columns, then the boxes.
__device__ int sudoku_square(int group, int k) {
    if (group < 9) return group * 9 + k;
    if (group < 18) return k * 9 + group - 9;
    return ((group - 18) / 3 * 3 + k / 3) * 9 + group % 3 * 3 + k % 3;
}

__global__ void sudoku_clashes(const byte *boards, int *clashes, int n) {
    int b = thread_index(), found = 0;
    if (b >= n) return;
    for (int group = 0; group < 27; group++) {
        bool seen[10] = {};
        for (int k = 0; k < 9; k++) {
            int digit = boards[b * 81 + sudoku_square(group, k)];
            if (seen[digit]) found++;
            seen[digit] = true;
        }
    }
    clashes[b] = found;
}

__global__ void sudoku_clashes_by_mask(const byte *boards, int *clashes, int n) {
    int b = thread_index(), found = 0;
    if (b >= n) return;
    for (int group = 0; group < 27; group++) {
        unsigned seen = 0;
        for (int k = 0; k < 9; k++) seen |= 1u << boards[b * 81 + sudoku_square(group, k)];
        found += 9 - __popc(seen);
    }
    clashes[b] = found;
}

constexpr int MAZE = 20;

__global__ void solve_mazes(const byte *walls, int *lengths, int n) {
    int m = thread_index();
    if (m >= n) return;
    const int dx[4] = {1, 0, -1, 0}, dy[4] = {0, 1, 0, -1};
    int queue[MAZE * MAZE], steps[MAZE * MAZE], head = 0, tail = 0;
    for (int k = 0; k < MAZE * MAZE; k++) steps[k] = -1;
    steps[0] = 0;
    queue[tail++] = 0;
    while (head < tail) {
        int at = queue[head++];
        for (int d = 0; d < 4; d++) {
            int x = at % MAZE + dx[d], y = at / MAZE + dy[d], next = y * MAZE + x;
            if (x < 0 || x >= MAZE || y < 0 || y >= MAZE) continue;
            if (walls[m * MAZE * MAZE + next] || steps[next] >= 0) continue;
            steps[next] = steps[at] + 1;
            queue[tail++] = next;
        }
    }
    lengths[m] = steps[MAZE * MAZE - 1];
}

__global__ void move_to_front(const byte *text, byte *codes, int chunks, int length) {
    int chunk = thread_index();
    if (chunk >= chunks) return;
    byte table[256];
    for (int k = 0; k < 256; k++) table[k] = k;
    for (int i = chunk * length; i < (chunk + 1) * length; i++) {
        byte c = text[i];
        int at = 0;
        while (table[at] != c) at++;
        codes[i] = at;
        for (; at > 0; at--) table[at] = table[at - 1];
        table[0] = c;
    }
}

static void local_arrays() {
    int *results = (int *)out;
    constexpr int BOARDS = 250000;
    byte *boards = upload<byte>(BOARDS * 81, [](unsigned i) {
        unsigned row = i % 81 / 9, right = 3 * row + row / 3 + i % 9 + mix(i / 81) % 9;
        return 1 + (mix(~i) % 100 ? right : mix(i)) % 9;
    });
    run("sudoku/array",
        [=] { sudoku_clashes<<<blocks(BOARDS, 256), 256>>>(boards, results, BOARDS); });
    run("sudoku/mask",
        [=] { sudoku_clashes_by_mask<<<blocks(BOARDS, 256), 256>>>(boards, results, BOARDS); });

    constexpr int MAZES = 10000;
    byte *walls = upload<byte>(MAZES * MAZE * MAZE,
                               [](unsigned i) { return i % (MAZE * MAZE) && uniform(i) < 0.25f; });
    run("mazes/local", [=] { solve_mazes<<<blocks(MAZES, 64), 64>>>(walls, results, MAZES); });

    constexpr int CHUNKS = 16 * K, LENGTH = 128;
    byte *text = upload<byte>(CHUNKS * LENGTH, [](unsigned i) {
        return " etaoinshrdlcumwfgypbvkjxqz"[(int)(26.9f * uniform(i) * uniform(~i))];
    });
    run("move_to_front/local",
        [=] { move_to_front<<<CHUNKS / 128, 128>>>(text, (byte *)out, CHUNKS, LENGTH); });
}

// Shared memory and barriers

constexpr int SIGNAL = 1024;

__global__ void haar_level(const float *from, float *averages, float *result, int half,
                           int signals) {
    int i = thread_index();
    if (i >= signals * half) return;
    int first = i / half * SIGNAL, k = i % half;
    float a = from[first + 2 * k], b = from[first + 2 * k + 1];
    averages[first + k] = (a + b) / 2;
    result[first + half + k] = (a - b) / 2;
}

__global__ void haar_shared(const float *signals, float *result) {
    __shared__ float values[SIGNAL];
    int t = threadIdx.x, first = blockIdx.x * SIGNAL;
    for (int k = t; k < SIGNAL; k += blockDim.x) values[k] = signals[first + k];
    __syncthreads();
    for (int half = SIGNAL / 2; half > 0; half /= 2) {
        float a = 0, b = 0;
        if (t < half) {
            a = values[2 * t];
            b = values[2 * t + 1];
        }
        __syncthreads();
        if (t < half) {
            values[t] = (a + b) / 2;
            values[half + t] = (a - b) / 2;
        }
        __syncthreads();
    }
    for (int k = t; k < SIGNAL; k += blockDim.x) result[first + k] = values[k];
}

constexpr int REACH = 3, TILE = 16;

__device__ float clamped(const float *image, int x, int y) {
    return image[min(max(y, 0), HEIGHT - 1) * WIDTH + min(max(x, 0), WIDTH - 1)];
}

__device__ float likeness(int dx, int dy, float difference, float sigma) {
    return expf(-(dx * dx + dy * dy) / 8.0f - difference * difference / (2 * sigma * sigma));
}

__global__ void bilateral(const float *image, float *result, float sigma) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= WIDTH || y >= HEIGHT) return;
    float centre = image[y * WIDTH + x], sum = 0, weights = 0;
    for (int dy = -REACH; dy <= REACH; dy++)
        for (int dx = -REACH; dx <= REACH; dx++) {
            float value = clamped(image, x + dx, y + dy);
            float weight = likeness(dx, dy, value - centre, sigma);
            sum += weight * value;
            weights += weight;
        }
    result[y * WIDTH + x] = sum / weights;
}

__global__ void bilateral_tiled(const float *image, float *result, float sigma) {
    __shared__ float tile[TILE + 2 * REACH][TILE + 2 * REACH];
    int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int r = ty; r < TILE + 2 * REACH; r += TILE)
        for (int c = tx; c < TILE + 2 * REACH; c += TILE)
            tile[r][c] = clamped(image, left + c - REACH, top + r - REACH);
    __syncthreads();
    if (left + tx >= WIDTH || top + ty >= HEIGHT) return;
    float centre = tile[ty + REACH][tx + REACH], sum = 0, weights = 0;
    for (int dy = -REACH; dy <= REACH; dy++)
        for (int dx = -REACH; dx <= REACH; dx++) {
            float value = tile[ty + REACH + dy][tx + REACH + dx];
            float weight = likeness(dx, dy, value - centre, sigma);
            sum += weight * value;
            weights += weight;
        }
    result[(top + ty) * WIDTH + left + tx] = sum / weights;
}

constexpr int MOST_STATES = 32, SYMBOLS = 64;

__global__ void viterbi(const byte *observed, const float *move_cost, const float *symbol_cost,
                        float *costs, int sequences, int length, int states) {
    int q = thread_index();
    if (q >= sequences) return;
    float now[MOST_STATES], next[MOST_STATES];
    for (int s = 0; s < states; s++) now[s] = 0;
    for (int t = 0; t < length; t++) {
        for (int s = 0; s < states; s++) {
            float best = 1e30f;
            for (int p = 0; p < states; p++) best = fminf(best, now[p] + move_cost[p * states + s]);
            next[s] = best + symbol_cost[s * SYMBOLS + observed[q * length + t]];
        }
        for (int s = 0; s < states; s++) now[s] = next[s];
    }
    for (int s = 0; s < states; s++) costs[q * states + s] = now[s];
}

__global__ void viterbi_by_block(const byte *observed, const float *move_cost,
                                 const float *symbol_cost, float *costs, int length, int states) {
    __shared__ float now[MOST_STATES];
    int q = blockIdx.x, s = threadIdx.x;
    now[s] = 0;
    __syncthreads();
    for (int t = 0; t < length; t++) {
        float best = 1e30f;
        for (int p = 0; p < states; p++) best = fminf(best, now[p] + move_cost[p * states + s]);
        __syncthreads();
        now[s] = best + symbol_cost[s * SYMBOLS + observed[q * length + t]];
        __syncthreads();
    }
    costs[q * states + s] = now[s];
}

static void shared_memory() {
    constexpr int SIGNALS = 4000;
    float *even = zeros<float>(SIGNALS * SIGNAL), *odd = zeros<float>(SIGNALS * SIGNAL);
    run("haar/launches", [=] {
        const float *from = in;
        for (int half = SIGNAL / 2; half > 0; half /= 2) {
            float *to = half == 1 ? out : from == even ? odd : even;
            haar_level<<<blocks(SIGNALS * half, 256), 256>>>(from, to, out, half, SIGNALS);
            from = to;
        }
    });
    run("haar/shared", [] { haar_shared<<<SIGNALS, SIGNAL / 2>>>(in, out); });

    float *image = photograph();
    dim3 tiles(blocks(WIDTH, TILE), blocks(HEIGHT, TILE)), tile(TILE, TILE);
    run("bilateral/global", [=] { bilateral<<<tiles, tile>>>(image, out, 0.1f); });
    run("bilateral/tiled", [=] { bilateral_tiled<<<tiles, tile>>>(image, out, 0.1f); });

    constexpr int SEQUENCES = 8000, LENGTH = 60, STATES = 20;
    byte *observed = upload<byte>(SEQUENCES * LENGTH, [](unsigned i) { return mix(i) % SYMBOLS; });
    run("viterbi/thread", [=] {
        viterbi<<<SEQUENCES / 64, 64>>>(observed, in, in + K, out, SEQUENCES, LENGTH, STATES);
    });
    run("viterbi/block", [=] {
        viterbi_by_block<<<SEQUENCES, STATES>>>(observed, in, in + K, out, LENGTH, STATES);
    });
}

// Tiny and huge grids

__global__ void adam_update(const float *weights, const float *means, const float *squares,
                            float *updated, int n, int step) {
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) {
        float mean = means[i] / (1 - powf(0.9f, step));
        float square = squares[i] / (1 - powf(0.999f, step));
        updated[i] = weights[i] - 0.001f * mean / (sqrtf(square) + 1e-8f);
    }
}

__global__ void mortgage(double *interest, double *owed, double loan, double rate, int months) {
    double payment = loan * rate / (1 - pow(1 + rate, (double)-months));
    for (int month = 0; month < months; month++) {
        interest[month] = round(loan * rate * 100) / 100;
        loan += interest[month] - payment;
        owed[month] = loan;
    }
}

static void grids() {
    auto adam = [](const char *name, int grid, int block, int n) {
        run(name, [=] { adam_update<<<grid, block>>>(in, in + 2 * M, in + 4 * M, out, n, 100); });
    };
    adam("adam_2m/thread", blocks(2000000, 256), 256, 2000000);
    adam("adam_2m/block_each", 2000000, 1, 2000000);
    adam("adam_8k/one_block", 1, 256, 7850);
    adam("adam_8k/thread", blocks(7850, 128), 128, 7850);
    adam("adam_8k/65535_blocks", 65535, 512, 7850);
    double *answers = (double *)out;
    run("mortgage/1x1", [=] { mortgage<<<1, 1>>>(answers, answers + K, 300000, 0.004, 360); });
}

int main(int argc, char **argv) {
    start(argc, argv);
    access_patterns();
    bytes();
    divergence();
    arithmetic();
    atomics();
    local_arrays();
    shared_memory();
    grids();
    return 0;
}
