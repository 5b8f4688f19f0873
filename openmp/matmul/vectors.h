// The widest vector that this build may use, and the sizes that suit its processors.
//
// A tile of ROWS x VECTORS vectors must fit in the registers, with a few to spare. DEPTH x PANEL
// floats must fit well inside the level 2 cache.
#ifndef VECTORS_H
#define VECTORS_H

#include <string.h>

#if defined(__AVX512F__)  // 32 registers of 16 floats
#include <immintrin.h>
#define VECTOR_NAME "AVX-512"
enum { LANES = 16, ROWS = 6, VECTORS = 4, DEPTH = 1024, PANEL = 128 };
typedef float vector __attribute__((vector_size(64)));
static inline vector broadcast(float x) { return _mm512_set1_ps(x); }
static inline vector multiply_add(vector a, vector b, vector c) { return _mm512_fmadd_ps(a, b, c); }

#elif defined(__AVX2__) && defined(__FMA__)  // 16 registers of 8 floats
#include <immintrin.h>
#define VECTOR_NAME "AVX2"
enum { LANES = 8, ROWS = 6, VECTORS = 2, DEPTH = 512, PANEL = 128 };
typedef float vector __attribute__((vector_size(32)));
static inline vector broadcast(float x) { return _mm256_set1_ps(x); }
static inline vector multiply_add(vector a, vector b, vector c) { return _mm256_fmadd_ps(a, b, c); }

#else  // gcc and clang turn this into SSE, NEON or whatever the processor has
#define VECTOR_NAME "portable"
enum { LANES = 4, ROWS = 6, VECTORS = 2, DEPTH = 512, PANEL = 128 };
typedef float vector __attribute__((vector_size(16)));
static inline vector broadcast(float x) { return (vector){x, x, x, x}; }
static inline vector multiply_add(vector a, vector b, vector c) { return a * b + c; }
#endif

enum { COLUMNS = VECTORS * LANES };

// Each of these copies compiles to one instruction, and works at any alignment.
static inline vector load(const float *from) {
    vector v;
    memcpy(&v, from, sizeof v);
    return v;
}

static inline void store(float *to, vector v) { memcpy(to, &v, sizeof v); }

// An array can live in registers only if every loop over it is unrolled.
#define UNROLLED _Pragma("GCC unroll 32")

#endif
