// Every atomic operation on every type: what it returns, what it leaves, and that none is lost.
#include "show.h"

typedef unsigned long long ull;

// Each runs once in global memory and once in shared memory, on a cell called `p`.
#define ONCE(T, start, ...)                                                                        \
    for (int shared = 0; shared < 2; shared++) {                                                   \
        T *p = (T *)(shared ? &in_shared : in_global);                                             \
        *p = start;                                                                                \
        double old = __VA_ARGS__;                                                                  \
        if (!shared) printf("%s on %s %s:", #__VA_ARGS__, #T, #start);                             \
        printf(shared ? ", %.17g then %.17g\n" : " %.17g then %.17g", old, (double)*p);            \
    }

__global__ void results(ull *in_global) {
    __shared__ ull in_shared;
    ONCE(int, 2147483647, atomicAdd(p, 1))
    ONCE(unsigned, 7, atomicAdd(p, 1))
    ONCE(ull, 4294967295, atomicAdd(p, 1))
    ONCE(float, 1.5f, atomicAdd(p, 0.25f))
    ONCE(double, 1, atomicAdd(p, 1e-10))
    ONCE(int, 3, atomicSub(p, 5))
    ONCE(unsigned, 3, atomicSub(p, 5))
    ONCE(int, 3, atomicExch(p, -5))
    ONCE(unsigned, 3, atomicExch(p, 5))
    ONCE(ull, 3, atomicExch(p, 1ull << 40))
    ONCE(float, 3, atomicExch(p, 0.5f))
    ONCE(int, 3, atomicMin(p, -5))
    ONCE(unsigned, 3, atomicMin(p, 0x80000000))
    ONCE(long long, 3, atomicMin(p, -(1ll << 40)))
    ONCE(ull, 3, atomicMin(p, 1ull << 63))
    ONCE(int, 3, atomicMax(p, -5))
    ONCE(unsigned, 3, atomicMax(p, 0x80000000))
    ONCE(long long, 3, atomicMax(p, -(1ll << 40)))
    ONCE(ull, 3, atomicMax(p, 1ull << 63))
    ONCE(unsigned, 3, atomicInc(p, 4))
    ONCE(unsigned, 4, atomicInc(p, 4))
    ONCE(unsigned, 9, atomicInc(p, 4))
    ONCE(unsigned, 4, atomicDec(p, 4))
    ONCE(unsigned, 0, atomicDec(p, 4))
    ONCE(unsigned, 9, atomicDec(p, 4))
    ONCE(int, 3, atomicCAS(p, 3, 8))
    ONCE(unsigned, 3, atomicCAS(p, 4, 8))
    ONCE(ull, 3, atomicCAS(p, 3, 1ull << 40))
    ONCE(unsigned short, 3, atomicCAS(p, (unsigned short)3, (unsigned short)65535))
    ONCE(int, 12, atomicAnd(p, 10))
    ONCE(unsigned, 12, atomicOr(p, 10))
    ONCE(int, 12, atomicXor(p, -1))
    ONCE(ull, 12, atomicAnd(p, 10))
    ONCE(ull, 12, atomicOr(p, 1ull << 40))
    ONCE(ull, 12, atomicXor(p, 10))
    ONCE(int, 3, atomicAdd_block(p, 2))
    ONCE(int, 3, atomicMax_block(p, 5))
    ONCE(float, 3, atomicAdd_system(p, 2.0f))
    ONCE(int, 3, atomicCAS_system(p, 3, 5))
}

__global__ void contended(int *whole, unsigned *ring, float *single, double *real) {
    __shared__ int in_block;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0) in_block = 0;
    __syncthreads();
    atomicAdd(&in_block, 2);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(&whole[0], in_block);
    atomicMax(&whole[1], i * 37 % 10007);
    atomicMin(&whole[2], 50 - i);
    atomicXor(&whole[3], i * i);
    for (int guess = 0, seen; (seen = atomicCAS(&whole[4 + i % 4], guess, guess + 3)) != guess;)
        guess = seen;
    atomicInc(&ring[0], 999);
    atomicDec(&ring[1], 999);
    atomicAdd(single, 0.5f);
    atomicAdd(real, i + 0.25);
}

int main() {
    results<<<1, 1>>>(device_zeros<ull>(1));
    finish();
    int *whole = device_zeros<int>(8);
    unsigned *ring = device_zeros<unsigned>(2);
    float *single = device_zeros<float>(1);
    double *real = device_zeros<double>(1);
    contended<<<101, 123>>>(whole, ring, single, real);
    show("add, max, min, xor, four by compare and swap", whole, 8);
    show("inc, dec", ring, 2);
    show("float", single);
    show("double", real);
}
