// A fifth set of kernels as students write them, committed before they were measured or predicted.
#include "cases.h"

using byte = unsigned char;

template <class T> T *zeros(size_t count) {
    return upload<T>(count, [](unsigned) { return T(); });
}

struct Account {
    int id, branch;
    float balance, rate;
    char owner[24];
};

__global__ void interest_of_accounts(const Account *accounts, float *interest, int n) {
    int i = thread_index();
    if (i < n) interest[i] = accounts[i].balance * accounts[i].rate;
}

__global__ void interest_of_columns(const float *balance, const float *rate, float *interest,
                                    int n) {
    int i = thread_index();
    if (i < n) interest[i] = balance[i] * rate[i];
}

__global__ void symmetrize(const float *a, float *b, int n) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) b[y * n + x] = 0.5f * (a[y * n + x] + a[x * n + y]);
}

__global__ void symmetrize_tiled(const float *a, float *b, int n) {
    __shared__ float tile[32][32];
    int x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
    if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = a[y * n + x];
    __syncthreads();
    x = blockIdx.x * 32 + threadIdx.x;
    y = blockIdx.y * 32 + threadIdx.y;
    if (x < n && y < n) b[y * n + x] = 0.5f * (a[y * n + x] + tile[threadIdx.x][threadIdx.y]);
}

__global__ void basket_totals(const int *items, const float *prices, float *totals, int n) {
    int i = thread_index();
    if (i >= n) return;
    float total = 0;
    for (int k = 0; k < 12; k++) total += prices[items[i * 12 + k]];
    totals[i] = total;
}

__global__ void find_roots(const int *parent, int *root, int n) {
    int i = thread_index();
    if (i >= n) return;
    int at = i;
    while (parent[at] != at) at = parent[at];
    root[i] = at;
}

__global__ void project_volume(const float *volume, float *picture, int n, int along, int across,
                               int down) {
    int u = thread_index(), v = blockIdx.y * blockDim.y + threadIdx.y;
    if (u >= n || v >= n) return;
    float brightest = 0;
    for (int k = 0; k < n; k++)
        brightest = fmaxf(brightest, volume[k * along + u * across + v * down]);
    picture[v * n + u] = brightest;
}

__global__ void blend(const byte *a, const byte *b, byte *c, int n, int alpha) {
    int i = thread_index();
    if (i < n) c[i] = (a[i] * alpha + b[i] * (255 - alpha)) / 255;
}

__global__ void blend_pixels(const uchar4 *a, const uchar4 *b, uchar4 *c, int n, int alpha) {
    int i = thread_index(), beta = 255 - alpha;
    if (i >= n) return;
    uchar4 p = a[i], q = b[i];
    c[i] = make_uchar4((p.x * alpha + q.x * beta) / 255, (p.y * alpha + q.y * beta) / 255,
                       (p.z * alpha + q.z * beta) / 255, (p.w * alpha + q.w * beta) / 255);
}

__global__ void base64(const byte *data, const char *alphabet, char *text, int groups) {
    int i = thread_index();
    if (i >= groups) return;
    unsigned bits = data[3 * i] << 16 | data[3 * i + 1] << 8 | data[3 * i + 2];
    for (int k = 0; k < 4; k++) text[4 * i + k] = alphabet[bits >> (18 - 6 * k) & 63];
}

__global__ void dilate(const byte *image, byte *result, int width, int height) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    byte most = 0;
    for (int row = y - 2; row <= y + 2; row++)
        for (int column = x - 2; column <= x + 2; column++)
            if (row >= 0 && row < height && column >= 0 && column < width &&
                image[row * width + column] > most)
                most = image[row * width + column];
    result[y * width + x] = most;
}

__global__ void dilate_tiled(const byte *image, byte *result, int width, int height) {
    __shared__ byte tile[20][20];
    for (int k = threadIdx.y * 16 + threadIdx.x; k < 400; k += 256) {
        int row = blockIdx.y * 16 + k / 20 - 2, column = blockIdx.x * 16 + k % 20 - 2;
        bool inside = row >= 0 && row < height && column >= 0 && column < width;
        tile[k / 20][k % 20] = inside ? image[row * width + column] : 0;
    }
    __syncthreads();
    int x = thread_index(), y = blockIdx.y * 16 + threadIdx.y, most = 0;
    for (int dy = 0; dy < 5; dy++)
        for (int dx = 0; dx < 5; dx++) most = max(most, tile[threadIdx.y + dy][threadIdx.x + dx]);
    if (x < width && y < height) result[y * width + x] = most;
}

__global__ void string_lengths(const char *strings, int *lengths, int n, int room) {
    int i = thread_index();
    if (i >= n) return;
    int length = 0;
    while (strings[i * room + length]) length++;
    lengths[i] = length;
}

__global__ void divisor_sums(int *sums, int n) {
    int number = thread_index() + 1, sum = 0;
    if (number > n) return;
    for (int d = 1; d <= number / 2; d++)
        if (number % d == 0) sum += d;
    sums[number - 1] = sum;
}

__global__ void divisor_sums_in_pairs(int *sums, int n) {
    int number = thread_index() + 1, sum = 0;
    if (number > n) return;
    for (int d = 1; d * d <= number; d++)
        if (number % d == 0) sum += d * d == number ? d : d + number / d;
    sums[number - 1] = sum - number;
}

__global__ void years_to_double(const float *rates, int *years, int n) {
    int i = thread_index();
    if (i >= n) return;
    float money = 1, rate = 0.001f + 0.1f * rates[i];
    int year = 0;
    for (; money < 2; year++) money += money * rate;
    years[i] = year;
}

__global__ void shade_spheres(const float4 *spheres, int count, float *picture, int n) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float nearest = -1, shade = 0;
    for (int s = 0; s < count; s++) {
        float4 sphere = spheres[s];
        float dx = (float)x / n - sphere.x, dy = (float)y / n - sphere.y;
        if (dx * dx + dy * dy < sphere.w * sphere.w) {
            float dz = sqrtf(fmaxf(sphere.w * sphere.w - dx * dx - dy * dy, 0));
            if (sphere.z + dz > nearest) {
                nearest = sphere.z + dz;
                shade = dz / sphere.w;
            }
        }
    }
    picture[y * n + x] = shade;
}

__global__ void order_totals(const int *first, const float *amounts, float *totals, int n) {
    int i = thread_index();
    if (i >= n) return;
    float total = 0;
    for (int k = first[i]; k < first[i + 1]; k++) total += amounts[k];
    totals[i] = total;
}

__global__ void order_totals_by_warp(const int *first, const float *amounts, float *totals, int n) {
    int i = thread_index() / 32, lane = threadIdx.x % 32;
    if (i >= n) return;
    float total = 0;
    for (int k = first[i] + lane; k < first[i + 1]; k += 32) total += amounts[k];
    for (int step = 16; step > 0; step /= 2) total += __shfl_down_sync(~0u, total, step);
    if (lane == 0) totals[i] = total;
}

__global__ void square_wave(float *wave, int n, int terms) {
    int i = thread_index();
    if (i >= n) return;
    float t = 6.2831853f * i / n, sum = 0;
    for (int k = 1; k < 2 * terms; k += 2) sum += sinf(k * t) / k;
    wave[i] = sum;
}

__global__ void square_wave_fast(float *wave, int n, int terms) {
    int i = thread_index();
    if (i >= n) return;
    float t = 6.2831853f * i / n, sum = 0;
    for (int k = 1; k < 2 * terms; k += 2) sum += __fdividef(__sinf(k * t), k);
    wave[i] = sum;
}

__global__ void square_wave_in_double(float *wave, int n, int terms) {
    int i = thread_index();
    if (i >= n) return;
    float sum = 0;
    for (int k = 1; k < 2 * terms; k += 2) sum += sin(2 * 3.141592653589793 * k * i / n) / k;
    wave[i] = sum;
}

template <class T> __global__ void continued_tangent(const T *x, T *y, int n) {
    int i = thread_index();
    if (i >= n) return;
    T tail = 0;
    for (int k = 41; k > 1; k -= 2) tail = x[i] * x[i] / (k - tail);
    y[i] = x[i] / (1 - tail);
}

template <class T> __global__ void binomials(const unsigned *numbers, unsigned *result, int n) {
    int i = thread_index();
    if (i >= n) return;
    T top = 16 + numbers[i] % 13, value = 1;
    for (T k = 1; k <= top / 2; k++) value = value * (top - k + 1) / k;
    result[i] = (unsigned)value;
}

__global__ void lorenz(const double *start, double *end, int n, int steps) {
    int i = thread_index();
    if (i >= n) return;
    double x = start[3 * i], y = start[3 * i + 1], z = start[3 * i + 2];
    for (int step = 0; step < steps; step++) {
        double dx = 10 * (y - x), dy = x * (28 - z) - y, dz = x * y - 8.0 / 3 * z;
        x += 0.002 * dx;
        y += 0.002 * dy;
        z += 0.002 * dz;
    }
    end[3 * i] = x;
    end[3 * i + 1] = y;
    end[3 * i + 2] = z;
}

__global__ void lengths_by_pow(const double *x, const double *y, double *length, int n) {
    int i = thread_index();
    if (i < n) length[i] = pow(pow(x[i], 2) + pow(y[i], 2), 0.5);
}

__global__ void lengths_by_sqrt(const double *x, const double *y, double *length, int n) {
    int i = thread_index();
    if (i < n) length[i] = sqrt(x[i] * x[i] + y[i] * y[i]);
}

__global__ void confusion(const byte *truth, const byte *guess, int *table, int n) {
    int i = thread_index();
    if (i < n) atomicAdd(&table[truth[i] * 10 + guess[i]], 1);
}

__global__ void confusion_shared(const byte *truth, const byte *guess, int *table, int n) {
    __shared__ int own[100];
    if (threadIdx.x < 100) own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[truth[i] * 10 + guess[i]], 1);
    __syncthreads();
    if (threadIdx.x < 100) atomicAdd(&table[threadIdx.x], own[threadIdx.x]);
}

__global__ void monthly_sales(const unsigned *days, const float *amounts, float *sales, int n) {
    int i = thread_index();
    if (i < n) atomicAdd(&sales[days[i] % 360 / 30], amounts[i]);
}

__global__ void monthly_sales_shared(const unsigned *days, const float *amounts, float *sales,
                                     int n) {
    __shared__ float own[12];
    if (threadIdx.x < 12) own[threadIdx.x] = 0;
    __syncthreads();
    int i = thread_index();
    if (i < n) atomicAdd(&own[days[i] % 360 / 30], amounts[i]);
    __syncthreads();
    if (threadIdx.x < 12) atomicAdd(&sales[threadIdx.x], own[threadIdx.x]);
}

__global__ void monthly_sales_local(const unsigned *days, const float *amounts, float *sales,
                                    int n) {
    float own[12] = {};
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x)
        own[days[i] % 360 / 30] += amounts[i];
    for (int month = 0; month < 12; month++) atomicAdd(&sales[month], own[month]);
}

__global__ void push_rank(const int *links, const float *rank, float *next, int n) {
    int page = thread_index();
    if (page >= n) return;
    for (int k = 0; k < 8; k++) atomicAdd(&next[links[page * 8 + k]], rank[page] / 8);
}

__global__ void bloom_insert(const unsigned *keys, unsigned *bits, int n, unsigned size) {
    int i = thread_index();
    if (i >= n) return;
    for (unsigned k = 0; k < 3; k++) {
        unsigned bit = mix(keys[i] + k) % size;
        atomicOr(&bits[bit / 32], 1u << bit % 32);
    }
}

__global__ void squared_error(const double *a, const double *b, double *total, int n) {
    int i = thread_index();
    if (i < n) atomicAdd(total, (a[i] - b[i]) * (a[i] - b[i]));
}

__global__ void squared_error_tree(const double *a, const double *b, double *total, int n) {
    __shared__ double sums[512];
    int i = thread_index(), t = threadIdx.x;
    sums[t] = i < n ? (a[i] - b[i]) * (a[i] - b[i]) : 0;
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0) sums[t] += sums[t + step];
        __syncthreads();
    }
    if (t == 0) atomicAdd(total, sums[0]);
}

__global__ void poker_pairs(const byte *cards, byte *pairs, int n) {
    int i = thread_index();
    if (i >= n) return;
    int ranks[13] = {}, found = 0;
    for (int k = 0; k < 7; k++) ranks[cards[i * 7 + k] % 13]++;
    for (int rank = 0; rank < 13; rank++) found += ranks[rank] == 2;
    pairs[i] = found;
}

template <int CAPACITY>
__global__ void knapsack(const unsigned *weights, const float *values, float *best, int items) {
    int i = thread_index();
    float table[CAPACITY + 1];
    for (int room = 0; room <= CAPACITY; room++) table[room] = 0;
    for (int k = 0; k < items; k++) {
        int weight = 1 + weights[i * items + k] % (CAPACITY / 4);
        float value = values[i * items + k];
        for (int room = CAPACITY; room >= weight; room--)
            table[room] = fmaxf(table[room], table[room - weight] + value);
    }
    best[i] = table[CAPACITY];
}

__global__ void tridiagonal(const float *right, float *x, int size, int systems) {
    int s = thread_index();
    if (s >= systems) return;
    float c[128], d[128];
    c[0] = -0.25f;
    d[0] = right[s] / 4;
    for (int k = 1; k < size; k++) {
        float pivot = 4 + c[k - 1];
        c[k] = -1 / pivot;
        d[k] = (right[k * systems + s] + d[k - 1]) / pivot;
    }
    float next = 0;
    for (int k = size - 1; k >= 0; k--) x[k * systems + s] = next = d[k] - c[k] * next;
}

__global__ void option_tree(const float *spots, float *prices, int steps) {
    __shared__ float value[257];
    int t = threadIdx.x;
    for (int k = t; k <= steps; k += blockDim.x)
        value[k] = fmaxf((50 + 100 * spots[blockIdx.x]) * expf(0.01f * (2 * k - steps)) - 100, 0);
    __syncthreads();
    for (int live = steps; live > 0; live--) {
        float next = t < live ? 0.499f * value[t] + 0.5f * value[t + 1] : 0;
        __syncthreads();
        if (t < live) value[t] = next;
        __syncthreads();
    }
    if (t == 0) prices[blockIdx.x] = value[0];
}

__global__ void option_tree_local(const float *spots, float *prices, int steps) {
    float value[257];
    for (int k = 0; k <= steps; k++)
        value[k] =
            fmaxf((50 + 100 * spots[thread_index()]) * expf(0.01f * (2 * k - steps)) - 100, 0);
    for (int live = steps; live > 0; live--)
        for (int k = 0; k < live; k++) value[k] = 0.499f * value[k] + 0.5f * value[k + 1];
    prices[thread_index()] = value[0];
}

__global__ void manhattan(const float *points, float *distances, int n, int size) {
    int a = blockIdx.y * 16 + threadIdx.y, b = thread_index();
    float sum = 0;
    for (int k = 0; k < size; k++) sum += fabsf(points[a * size + k] - points[b * size + k]);
    distances[a * n + b] = sum;
}

__global__ void manhattan_tiled(const float *points, float *distances, int n, int size) {
    __shared__ float rows[16][17], columns[16][17];
    int x = threadIdx.x, y = threadIdx.y;
    float sum = 0;
    for (int from = 0; from < size; from += 16) {
        rows[y][x] = points[(blockIdx.y * 16 + y) * size + from + x];
        columns[y][x] = points[(blockIdx.x * 16 + y) * size + from + x];
        __syncthreads();
        for (int k = 0; k < 16; k++) sum += fabsf(rows[y][k] - columns[x][k]);
        __syncthreads();
    }
    distances[(blockIdx.y * 16 + y) * n + thread_index()] = sum;
}

__global__ void to_fahrenheit(const float *celsius, float *fahrenheit, int n) {
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x)
        fahrenheit[i] = celsius[i] * 9 / 5 + 32;
}

__global__ void pascal_row(const double *above, double *row, int length) {
    int k = thread_index();
    if (k < length) row[k] = k == 0 || k == length - 1 ? 1 : above[k - 1] + above[k];
}

__global__ void swirl(const float *image, float *result, int n, float turns) {
    int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float dx = x - n / 2, dy = y - n / 2;
    float radius = sqrtf(dx * dx + dy * dy), angle = atan2f(dy, dx) + turns * radius / n;
    int u = n / 2 + (int)(radius * cosf(angle)), v = n / 2 + (int)(radius * sinf(angle));
    result[y * n + x] = u >= 0 && u < n && v >= 0 && v < n ? image[v * n + u] : 0;
}

__global__ void daily_changes(const float *prices, float *changes, int stocks, int days) {
    int stock = thread_index();
    if (stock >= stocks) return;
    for (int day = 1; day < days; day++)
        changes[stock * days + day] = prices[stock * days + day] - prices[stock * days + day - 1];
}

__global__ void daily_changes_by_block(const float *prices, float *changes, int days) {
    int stock = blockIdx.x;
    for (int day = 1 + threadIdx.x; day < days; day += blockDim.x)
        changes[stock * days + day] = prices[stock * days + day] - prices[stock * days + day - 1];
}

__global__ void find_word(const char *text, const char *word, byte *found, int n, int length) {
    int i = thread_index(), k = 0;
    if (i + length > n) return;
    while (k < length && text[i + k] == word[k]) k++;
    found[i] = k == length;
}

__global__ void palindromes(const unsigned *numbers, byte *result, int n, unsigned base) {
    int i = thread_index();
    if (i >= n) return;
    byte digits[32];
    int count = 0;
    for (unsigned rest = numbers[i]; rest > 0; rest /= base) digits[count++] = rest % base;
    bool same = true;
    for (int k = 0; k < count / 2 && same; k++) same = digits[k] == digits[count - 1 - k];
    result[i] = same;
}

__global__ void clear_counter(int *counter) { *counter = 0; }

__global__ void list_peaks(const float *x, int *peaks, int *count, int n) {
    int i = thread_index();
    if (i > 0 && i < n - 1 && x[i] > x[i - 1] && x[i] > x[i + 1]) peaks[atomicAdd(count, 1)] = i;
}

__global__ void list_peaks_shared(const float *x, int *peaks, int *count, int n) {
    __shared__ int found[256], used, base;
    int i = thread_index();
    if (threadIdx.x == 0) used = 0;
    __syncthreads();
    if (i > 0 && i < n - 1 && x[i] > x[i - 1] && x[i] > x[i + 1]) found[atomicAdd(&used, 1)] = i;
    __syncthreads();
    if (threadIdx.x == 0) base = atomicAdd(count, used);
    __syncthreads();
    if (threadIdx.x < used) peaks[base + threadIdx.x] = found[threadIdx.x];
}

__global__ void hadamard(const float *x, float *y) {
    __shared__ float data[1024];
    int t = threadIdx.x, first = blockIdx.x * 1024;
    data[t] = x[first + t];
    data[t + 512] = x[first + t + 512];
    for (int span = 1; span < 1024; span *= 2) {
        __syncthreads();
        int low = t / span * 2 * span + t % span;
        float a = data[low], b = data[low + span];
        data[low] = a + b;
        data[low + span] = a - b;
    }
    __syncthreads();
    y[first + t] = data[t];
    y[first + t + 512] = data[t + 512];
}

__global__ void hadamard_stage(const float *x, float *y, int span) {
    int t = thread_index(), low = t / span * 2 * span + t % span;
    float a = x[low], b = x[low + span];
    y[low] = a + b;
    y[low + span] = a - b;
}

__global__ void tax_owed(const float *incomes, float *taxes, int n) {
    int i = thread_index();
    if (i >= n) return;
    float income = 200000 * incomes[i];
    if (income < 12000)
        taxes[i] = 0;
    else if (income < 50000)
        taxes[i] = (income - 12000) * 0.2;
    else if (income < 125000)
        taxes[i] = 7600 + (income - 50000) * 0.4;
    else
        taxes[i] = 37600 + (income - 125000) * 0.45;
}

static int *indices(int count, unsigned below) {
    return upload<int>(count, [=](unsigned i) { return (int)(mix(i + 77) % below); });
}

static void memory() {
    int n = 3000000;
    Account *accounts = upload<Account>(n, [](unsigned i) {
        return Account{(int)i, (int)(i % 50), uniform(i), uniform(i + 4 * M), "owner"};
    });
    run("interest/structs",
        [=] { interest_of_accounts<<<blocks(n, 256), 256>>>(accounts, out, n); });
    run("interest/columns",
        [=] { interest_of_columns<<<blocks(n, 256), 256>>>(in, in + 4 * M, out, n); });
    run("symmetrize/naive", [] { symmetrize<<<dim3(188, 188), dim3(16, 16)>>>(in, out, 3000); });
    run("symmetrize/tiled",
        [] { symmetrize_tiled<<<dim3(94, 94), dim3(32, 32)>>>(in, out, 3000); });
    int *few = indices(12 * 500000, 5000), *many = indices(12 * 500000, 20000000);
    run("baskets_5k/thread", [=] { basket_totals<<<1954, 256>>>(few, in, out, 500000); });
    run("baskets_20m/thread", [=] { basket_totals<<<1954, 256>>>(many, in, out, 500000); });
    int *parent = upload<int>(2 * M, [](unsigned i) { return (int)(i < 8 ? i : mix(i) % i); });
    run("roots/thread", [=] { find_roots<<<8 * K, 256>>>(parent, (int *)out, 2 * M); });
    dim3 tiles(19, 19), tile(16, 16);
    run("project_x/thread", [=] { project_volume<<<tiles, tile>>>(in, out, 300, 1, 300, 90000); });
    run("project_z/thread", [=] { project_volume<<<tiles, tile>>>(in, out, 300, 90000, 1, 300); });
    run("changes/thread", [] { daily_changes<<<157, 128>>>(in, out, 20000, 750); });
    run("changes/block", [] { daily_changes_by_block<<<20000, 128>>>(in, out, 750); });
    run("swirl/pixel", [] { swirl<<<dim3(128, 128), dim3(16, 16)>>>(in, out, 2048, 12); });
}

static void bytes() {
    const byte *a = (byte *)noise;
    int pixels = 3840 * 2160;
    byte *b = upload<byte>(4 * pixels, mix), *result = (byte *)out;
    run("blend/bytes",
        [=] { blend<<<blocks(4 * pixels, 256), 256>>>(a, b, result, 4 * pixels, 77); });
    run("blend/pixels", [=] {
        blend_pixels<<<blocks(pixels, 256), 256>>>((uchar4 *)a, (uchar4 *)b, (uchar4 *)out, pixels,
                                                   77);
    });
    char *alphabet = upload<char>(64, [](unsigned i) {
        return "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[i];
    });
    run("base64/thread", [=] { base64<<<20 * K, 256>>>(a, alphabet, (char *)out, 5 * M); });
    dim3 tiles(120, 68), tile(16, 16);
    run("dilate/naive", [=] { dilate<<<tiles, tile>>>(a, result, 1920, 1080); });
    run("dilate/tiled", [=] { dilate_tiled<<<tiles, tile>>>(a, result, 1920, 1080); });
    char *strings = upload<char>(400000 * 80, [](unsigned i) {
        return (char)(i % 80 < mix(i / 80) % 80 ? 'a' + mix(i) % 26 : 0);
    });
    run("strlen/thread", [=] { string_lengths<<<3125, 128>>>(strings, (int *)out, 400000, 80); });
    char *genome = upload<char>(16 * M, [](unsigned i) { return "ACGT"[mix(i) % 4]; });
    run("find_word/thread",
        [=] { find_word<<<64 * K, 256>>>(genome, genome + 1000, result, 16 * M, 12); });
}

static void uneven() {
    int *whole = (int *)out;
    run("divisors/all", [=] { divisor_sums<<<blocks(10000, 128), 128>>>(whole, 10000); });
    run("divisors/pairs",
        [=] { divisor_sums_in_pairs<<<blocks(10000, 128), 128>>>(whole, 10000); });
    float *rising = upload<float>(4 * M, [](unsigned i) { return (i + 0.5f) / (4 * M); });
    run("doubling_random/thread", [=] { years_to_double<<<16 * K, 256>>>(in, whole, 4 * M); });
    run("doubling_sorted/thread", [=] { years_to_double<<<16 * K, 256>>>(rising, whole, 4 * M); });
    float4 *spheres = upload<float4>(100, [](unsigned i) {
        return make_float4(uniform(4 * i), uniform(4 * i + 1), uniform(4 * i + 2),
                           0.02f + 0.1f * uniform(4 * i + 3));
    });
    run("spheres/pixel",
        [=] { shade_spheres<<<dim3(64, 64), dim3(16, 16)>>>(spheres, 100, out, 1024); });
    // Most orders have up to 20 items and one in 50 up to 2000: about 6 million in all.
    int n = 200000, end = 0;
    int *first = upload<int>(n + 1, [&](unsigned i) {
        int from = end;
        end += 1 + mix(i + M) % (mix(i) % 50 == 0 ? 2000 : 20);
        return from;
    });
    run("orders/thread", [=] { order_totals<<<blocks(n, 256), 256>>>(first, in, out, n); });
    run("orders/warp", [=] { order_totals_by_warp<<<blocks(n, 8), 256>>>(first, in, out, n); });
    run("tax/thread", [] { tax_owed<<<blocks(10000000, 256), 256>>>(in, out, 10000000); });
}

static void arithmetic() {
    int n = 441000;
    double *answers = (double *)out;
    run("square_wave/sinf", [=] { square_wave<<<blocks(n, 256), 256>>>(out, n, 100); });
    run("square_wave/fast", [=] { square_wave_fast<<<blocks(n, 256), 256>>>(out, n, 100); });
    run("square_wave/double", [=] { square_wave_in_double<<<blocks(n, 256), 256>>>(out, n, 100); });
    run("tangent/float", [] { continued_tangent<<<8 * K, 256>>>(in, out, 2 * M); });
    run("tangent/double", [=] { continued_tangent<<<8 * K, 256>>>(doubles, answers, 2 * M); });
    run("binomials/32", [] { binomials<unsigned><<<8 * K, 256>>>(noise, (unsigned *)out, 2 * M); });
    run("binomials/64",
        [] { binomials<long long><<<8 * K, 256>>>(noise, (unsigned *)out, 2 * M); });
    run("lorenz_100k/double", [=] { lorenz<<<782, 128>>>(doubles, answers, 100000, 1000); });
    run("lorenz_10/double", [=] { lorenz<<<1, 10>>>(doubles, answers, 10, 10000); });
    run("lengths/pow",
        [=] { lengths_by_pow<<<8 * K, 256>>>(doubles, doubles + 2 * M, answers, 2 * M); });
    run("lengths/sqrt",
        [=] { lengths_by_sqrt<<<8 * K, 256>>>(doubles, doubles + 2 * M, answers, 2 * M); });
}

static void atomics() {
    int n = 4000000, *table = zeros<int>(100);
    byte *truth = upload<byte>(n, [](unsigned i) { return mix(i) % 10; });
    byte *guess =
        upload<byte>(n, [](unsigned i) { return mix(uniform(~i) < 0.9f ? i : i + M) % 10; });
    run("confusion/global", [=] { confusion<<<blocks(n, 256), 256>>>(truth, guess, table, n); });
    run("confusion/shared", [=] { confusion_shared<<<512, 256>>>(truth, guess, table, n); });
    float *sales = zeros<float>(12), *next = zeros<float>(M);
    run("sales/global", [=] { monthly_sales<<<8 * K, 256>>>(noise, in, sales, 2 * M); });
    run("sales/shared", [=] { monthly_sales_shared<<<8 * K, 256>>>(noise, in, sales, 2 * M); });
    run("sales/local", [=] { monthly_sales_local<<<64, 256>>>(noise, in, sales, 2 * M); });
    int *links = indices(8 * M, M);
    run("page_rank/push", [=] { push_rank<<<4 * K, 256>>>(links, in, next, M); });
    unsigned *bits = zeros<unsigned>(M);
    run("bloom/atomic", [=] { bloom_insert<<<12 * K, 256>>>(noise, bits, 3 * M, 30000001); });
    double *total = zeros<double>(1);
    run("error/atomic",
        [=] { squared_error<<<1954, 512>>>(doubles, doubles + M, total, 1000000); });
    run("error/tree",
        [=] { squared_error_tree<<<1954, 512>>>(doubles, doubles + M, total, 1000000); });
    int *count = zeros<int>(1);
    run("peaks/global", [=] {
        clear_counter<<<1, 1>>>(count);
        list_peaks<<<32 * K, 256>>>(in, (int *)out, count, 8 * M);
    });
    run("peaks/shared", [=] {
        clear_counter<<<1, 1>>>(count);
        list_peaks_shared<<<32 * K, 256>>>(in, (int *)out, count, 8 * M);
    });
}

static void local_and_shared() {
    run("poker/local", [] { poker_pairs<<<16 * K, 256>>>((byte *)noise, (byte *)out, 4 * M); });
    run("knapsack_20/local", [] { knapsack<20><<<2 * K, 128>>>(noise, in, out, 16); });
    run("knapsack_400/local", [] { knapsack<400><<<400, 128>>>(noise, in, out, 16); });
    run("tridiagonal/local", [] { tridiagonal<<<782, 128>>>(in, out, 100, 100000); });
    run("options/shared", [] { option_tree<<<8 * K, 256>>>(in, out, 200); });
    run("options/local", [] { option_tree_local<<<128, 64>>>(in, out, 200); });
    dim3 tiles(128, 128), tile(16, 16);
    run("manhattan/naive", [=] { manhattan<<<tiles, tile>>>(in, out, 2048, 64); });
    run("manhattan/tiled", [=] { manhattan_tiled<<<tiles, tile>>>(in, out, 2048, 64); });
    run("palindromes_10/local",
        [] { palindromes<<<16 * K, 256>>>(noise, (byte *)out, 4 * M, 10); });
    run("palindromes_2/local", [] { palindromes<<<16 * K, 256>>>(noise, (byte *)out, 4 * M, 2); });
    run("hadamard/shared", [] { hadamard<<<4 * K, 512>>>(in, out); });
    run("hadamard/launches", [] {
        for (int span = 1; span < 1024; span *= 2)
            hadamard_stage<<<8 * K, 256>>>(span == 1 ? in : out, out, span);
    });
    run("hadamard_1/shared", [] { hadamard<<<1, 512>>>(in, out); });
}

static void grids() {
    run("fahrenheit_365/block", [] { to_fahrenheit<<<1, 365>>>(in, out, 365); });
    run("fahrenheit_500k/one_block", [] { to_fahrenheit<<<1, 1024>>>(in, out, 500000); });
    run("fahrenheit_500k/blocks_of_1", [] { to_fahrenheit<<<500000, 1>>>(in, out, 500000); });
    run("fahrenheit_500k/thread", [] { to_fahrenheit<<<1954, 256>>>(in, out, 500000); });
    run("fahrenheit_32m/blocks_of_64", [] { to_fahrenheit<<<POOL / 64, 64>>>(in, out, POOL); });
    double *triangle = zeros<double>(21 * 32);
    run("pascal/launches", [=] {
        for (int row = 1; row <= 20; row++)
            pascal_row<<<1, 32>>>(triangle + (row - 1) * 32, triangle + row * 32, row);
    });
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
