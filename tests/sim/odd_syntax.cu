// Valid CUDA that is awkward for a rewriter. Each launch adds one to `passed` if all is well.
// clang-format off
#include <stdio.h>

__managed__ int passed;
__device__ int first = 1, table[2] = {2, 3};
__device__ __constant__ struct { int x, y; } pair = {4, 5};
__shared__ int outside;
extern __shared__ float dynamic_outside[];

struct box { int side; };
__global__ void hidden_type(box box, const int = 3) { passed += box.side == 7; }
__global__ void unnamed(const box, unsigned int, int (*)[2], void (*)(int)) { passed++; }
void __global__ defaults(int *null, box b = {2}, int n = (1 < 2)) { passed += !null && b.side + n == 3; }
extern "C" __global__ void __launch_bounds__(32, 1) plain_c(void) { passed += __func__[0] == 'p'; }
template <class... T> __global__ void pack(T... values) { passed += (values + ...) == 6; }
template <class F> __global__ void apply(F f) { passed += f(2) == 6; }

namespace space {
template <class T, int N> __global__ void sized(T *) {
    static __shared__ __align__(16) T a[N][2], b;
    extern __shared__ __align__(8) unsigned char raw[];
    __shared__ union { int i; float f; } either;
    a[N - 1][1] = b = 1;
    either.i = raw[0] = 1;
    passed += sizeof a == sizeof(T) * N * 2 && either.i + b == 2 && (void *)&raw == (void *)raw;
}
template <> __global__ void sized<char, 1>(char *) { passed++; }
}  // namespace space

struct counter {
    int count, step;
    __device__ counter() : count{0}, step(1) {}
    __device__ counter operator+(counter other) const { other.count += count + step; return other; }
    __device__ int operator()(box b) const { return b.side; }
};
__device__ box odd(box b);
__device__ box even(box b) { return b.side ? odd({b.side - 1}) : box{1}; }
__device__ box odd(box b) { return b.side ? even({b.side - 1}) : box{0}; }
__noinline__ __device__ int twice(int n) { return 2 * n; }
__device__ int (*function)(int) = twice;

__global__ void variables() {
    static int calls;
    __shared__ volatile int seen;
    seen = outside = function(first + table[1] + pair.y) + ++calls;
    dynamic_outside[0] = 1;
    asm volatile("" ::: "memory");
    auto by_value = [=] { return outside + (int)dynamic_outside[0]; };
    passed += seen == 19 && by_value() == 20 && (counter() + counter()).count == 1 &&
              counter()(even({4})) == 1;
}

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
struct holder { void (*kernels[1])(); };
static void returned() { return plain_c<<<1, 1>>>(); }
static int launching() { plain_c<<<1, 1>>>(); return 7; }

int main(int argc, char **) {
    LAUNCH(hidden_type, {7});
    hidden_type<<<1, 1>>>(box{launching()});
    unnamed << <1, 1 >> > (box{}, 0, NULL, 0);
    defaults<<<dim3(1), 2 >> 1>>>(NULL);
    pack<<<1, 1>>>(1, 2.0, (char)3);
    int three = 3;
    apply<<<1, 1>>>([=] __device__(int n) { return n * three; });
    ::space::sized<int, 1 << 2><<<1, 1, 8>>>(nullptr);
    space::sized<char, (2 > 1)><<<1, static_cast<int>(1), 8>>>(nullptr);
    variables<<<1, 1, sizeof(float)>>>();
    holder all = {{plain_c}}, *pointer = &all;
    if (argc) (*pointer->kernels[0])<<<1, 1>>>(); else all.kernels[0]<<<1, 1>>>();
    argc ? plain_c<<<1, 1>>>() : pack<<<1, 1>>>(6);
    returned();
    box seven = {7};
    void *arguments[] = {&seven, &three};
    cudaLaunchKernel((void *)hidden_type, 1, 1, arguments);
    if (cudaDeviceSynchronize() || cudaGetLastError() || passed != 14) {
        fprintf(stderr, "%d launches passed\n", passed);
        return 1;
    }
}
