// The maths library, to four digits, with the special values of each function.
#include <cuComplex.h>
#include <math_constants.h>

#include "show.h"

#define OVER(T, inputs, text, ...)                                                                 \
    printf("%s:", text);                                                                           \
    for (T input : inputs) {                                                                       \
        T x = opaque(input);                                                                       \
        show_real(__VA_ARGS__, false);                                                             \
    }                                                                                              \
    printf("\n")
#define FLOAT(...) OVER(float, inputs, #__VA_ARGS__, __VA_ARGS__)
#define DOUBLE(...) OVER(double, inputs, #__VA_ARGS__, __VA_ARGS__)
#define FAST(...) OVER(float, tame, #__VA_ARGS__, __VA_ARGS__)

__device__ float both(void sincos(float, float *, float *), float x) {
    float s, c;
    sincos(x, &s, &c);
    return s + 3 * c;
}

__global__ void functions() {
    const float inputs[] = {-2.5f, -1,   0, 1e-6f,        0.3f,        0.9f,
                            1,     1.7f, 6, CUDART_INF_F, CUDART_NAN_F};
    const float tame[] = {-2.5f, 0.3f, 1.7f, 6};
    FLOAT(sqrtf(x));
    FLOAT(rsqrtf(x));
    FLOAT(cbrtf(x));
    FLOAT(rcbrtf(x));
    FLOAT(expf(x));
    FLOAT(exp2f(x));
    FLOAT(exp10f(x));
    FLOAT(expm1f(x));
    FLOAT(logf(x));
    FLOAT(log2f(x));
    FLOAT(log1pf(x));
    FLOAT(powf(x, 3));
    FLOAT(sinf(x));
    FLOAT(tanhf(x));
    FLOAT(acosf(x));
    FLOAT(atan2f(x, -2));
    FLOAT(sinpif(x));
    FLOAT(cospif(x));
    FLOAT(tgammaf(x));
    FLOAT(erff(x));
    FLOAT(erfinvf(x));
    FLOAT(erfcinvf(x));
    FLOAT(erfcxf(x));
    FLOAT(normcdff(x));
    FLOAT(normcdfinvf(x) + 0.0f);
    FLOAT(rhypotf(x, 2));
    FLOAT(norm3df(x, 2, 3));
    FLOAT(rnorm3df(x, 2, 3));
    FLOAT(norm4df(x, 2, 3, 4));
    FLOAT(rnorm4df(x, 2, 3, 4));
    FLOAT(rintf(x));
    FLOAT(roundf(x));
    FLOAT(fmodf(x, 0.75f));
    FLOAT(min(x, 0.5f));
    FLOAT(max(x, 0.5));
    FLOAT(abs(x));
    FLOAT(__saturatef(x));
    FLOAT(isnan(x) + 2 * !!isinf(x) + 4 * !!isfinite(x));
    DOUBLE(rsqrt(x));
    DOUBLE(sinpi(x));
    DOUBLE(cospi(x));
    DOUBLE(erfinv(x));
    DOUBLE(erfcinv(x * 1e-200));
    DOUBLE(erfcx(100 * x));
    DOUBLE(normcdf(x));
    DOUBLE(exp10(x));
    FAST(__expf(x));
    FAST(__exp10f(x));
    FAST(__logf(x));
    FAST(__log2f(x));
    FAST(__log10f(x));
    FAST(__sinf(x));
    FAST(__cosf(x));
    FAST(__tanf(x));
    FAST(__powf(x, 2));
    FAST(__fdividef(x, 7));
    FAST(__fdividef(x, opaque(2e38f)));
    FAST(fdividef(x, 7));
    FAST(both([](float y, float *s, float *c) { __sincosf(y, s, c); }, x));
    FAST(both([](float y, float *s, float *c) { sincospif(y, s, c); }, x));

    SHOW(sizeof(sqrt(1.0f))), SHOW(sizeof(rsqrt(1.0f))), SHOW(sizeof(min(1.0f, 1.0)));
    SHOW(min(-1, 1)), SHOW(min(-1, 1u)), SHOW(max(-1, 1u)), SHOW(max(-1L, 1L));
    SHOW(min(sizeof(int), sizeof(char))), SHOW(max((short)3, 'a')), SHOW(abs(-5));
    SHOW(umin(3, 4)), SHOW(llmax(-3, -4)), SHOW(ullmin(3, 4)), SHOW(llabs(-(1LL << 40)));
    cuComplex a = make_cuComplex(3, -4), b = cuCdivf(cuCfmaf(a, a, cuConjf(a)), {1, 2});
    cuDoubleComplex c = cuCsub(cuComplexFloatToDouble(b), make_cuDoubleComplex(1, 1));
    printf("complex: %.4g %.4g %.4g\n", cuCabsf(a), cuCreal(c), cuCimag(c));
    printf("%a %a %a %a\n", CUDART_PI_F, CUDART_PI, CUDART_LN2_F, CUDART_SQRT_HALF);
}

int main() {
    functions<<<1, 1>>>();
    finish();
    printf("on the host: %d %g %g\n", max(3, 4), min(0.5f, 2.0f), rsqrtf(4));
}
