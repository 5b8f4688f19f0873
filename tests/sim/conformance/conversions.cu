// Conversions and arithmetic with a named rounding, to the last bit.
#include "show.h"

#define EACH_MODE(X, name, ...)                                                                    \
    X(name##_rn, __VA_ARGS__)                                                                      \
    X(name##_rz, __VA_ARGS__) X(name##_ru, __VA_ARGS__) X(name##_rd, __VA_ARGS__)

#define WHOLE(name, inputs, format, T)                                                             \
    printf("%s:", #name);                                                                          \
    for (auto x : (inputs)) printf(format, (T)name(opaque(x)));                                    \
    printf("\n");
#define REAL(name, inputs, ...)                                                                    \
    printf("%s:", #name);                                                                          \
    for (auto input : inputs) {                                                                    \
        auto x = opaque(input);                                                                    \
        show_real(name(__VA_ARGS__), true);                                                        \
    }                                                                                              \
    printf("\n");

__global__ void to_integers() {
    const float floats[] = {0.5f, 1.5f, 2.5f, -0.5f, -2.7f, 3e9f, -3e9f, 1e19f, 1e30f, NAN};
    const double doubles[] = {0.5, 1.5, -2.7, 2147483647.5, -3e9, 1e19, -1e30, NAN};
    EACH_MODE(WHOLE, __float2int, floats, " %d", int)
    EACH_MODE(WHOLE, __float2uint, floats, " %u", unsigned)
    EACH_MODE(WHOLE, __float2ll, floats, " %lld", long long)
    EACH_MODE(WHOLE, __float2ull, floats, " %llu", unsigned long long)
    EACH_MODE(WHOLE, __double2int, doubles, " %d", int)
    EACH_MODE(WHOLE, __double2uint, doubles, " %u", unsigned)
    EACH_MODE(WHOLE, __double2ll, doubles, " %lld", long long)
    EACH_MODE(WHOLE, __double2ull, doubles, " %llu", unsigned long long)
}

__global__ void to_reals() {
    const long long wholes[] = {0, 16777217, -16777219, 2147483647, 0x7ffffffffffffe01};
    const double doubles[] = {0.1, -0.1, 1e300, 1e-320};
    const float floats[] = {0.1f, -7, 3e38f, 1e-40f};
    EACH_MODE(REAL, __int2float, wholes, (int)x)
    EACH_MODE(REAL, __uint2float, wholes, (unsigned)x)
    EACH_MODE(REAL, __ll2float, wholes, x)
    EACH_MODE(REAL, __ull2float, wholes, x)
    EACH_MODE(REAL, __ll2double, wholes, x)
    EACH_MODE(REAL, __ull2double, wholes, x)
    EACH_MODE(REAL, __double2float, doubles, x)
    EACH_MODE(REAL, __fadd, floats, x, 1e-9f)
    EACH_MODE(REAL, __fsub, floats, x, -7)
    EACH_MODE(REAL, __fmul, floats, x, 3.3f)
    EACH_MODE(REAL, __fdiv, floats, x, 3)
    EACH_MODE(REAL, __fmaf, floats, x, x, -0.01f)
    EACH_MODE(REAL, __frcp, floats, x)
    EACH_MODE(REAL, __fsqrt, floats, x)
    EACH_MODE(REAL, __dadd, doubles, x, 1e-20)
    EACH_MODE(REAL, __dsub, doubles, x, 3)
    EACH_MODE(REAL, __dmul, doubles, x, 3.3)
    EACH_MODE(REAL, __ddiv, doubles, x, 3)
    EACH_MODE(REAL, __fma, doubles, x, x, -0.01)
    EACH_MODE(REAL, __drcp, doubles, x)
    EACH_MODE(REAL, __dsqrt, doubles, x)
    REAL(__frsqrt_rn, floats, x)
}

__global__ void same_bits() {
    BITS(__float_as_uint(1.5f)), BITS(__float_as_int(0.1f)), BITS(__double_as_longlong(-0.1));
    BITS(__double2hiint(0.1)), BITS((unsigned)__double2loint(0.1));
    printf("%a %a %a %a\n", __int_as_float(0x40490fdb), __uint_as_float(0xff800000),
           __longlong_as_double(1), __hiloint2double(0x3ff00000, -1));
}

int main() {
    to_integers<<<1, 1>>>();
    to_reals<<<1, 1>>>();
    same_bits<<<1, 1>>>();
    finish();
}
