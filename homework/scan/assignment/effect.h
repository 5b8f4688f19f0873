// What a stretch of the walk does to r. Both parts use this file, so write it first.
#pragma once
#include "series.h"

#if STARTER
struct Effect {
    // TODO: a few numbers that tell r after the stretch from any r before it.
};

// The effect of one value. `fresh` says that r goes back to 0 just before it.
__host__ __device__ inline Effect effect_of(int32_t x, bool fresh) {
    return Effect{};  // TODO
}

// The effect of one stretch and then the next. It must not matter how three are grouped.
__host__ __device__ inline Effect join(Effect first, Effect second) {
    return Effect{};  // TODO
}

// r after the stretch, if it was 0 before.
__host__ __device__ inline int32_t result(Effect effect) {
    return 0;  // TODO
}
#else
struct Effect {
#if OPERATOR_QUEUE || OPERATOR_PEAK
    int32_t add, least;  // r becomes max(r + add, least)
#else
    int32_t scale, add;  // r becomes scale r + add
#endif
    bool fresh;          // r goes back to 0 first
};

// The effect of one value. `fresh` says that r goes back to 0 just before it.
__host__ __device__ inline Effect effect_of(int32_t x, bool fresh) {
#if OPERATOR_QUEUE
    return {x, 0, fresh};
#elif OPERATOR_PEAK
    return {-1, x, fresh};
#elif OPERATOR_STREAK
    return {x > 0, x > 0 ? x : 0, fresh};
#else
    return {-1, x, fresh};
#endif
}

__host__ __device__ inline int32_t after(Effect effect, int32_t r) {
#if OPERATOR_QUEUE || OPERATOR_PEAK
    return r + effect.add > effect.least ? r + effect.add : effect.least;
#else
    return effect.scale * r + effect.add;
#endif
}

// The effect of one stretch and then the next. It must not matter how three are grouped.
__host__ __device__ inline Effect join(Effect first, Effect second) {
    if (second.fresh) return second;
#if OPERATOR_QUEUE || OPERATOR_PEAK
    return {first.add + second.add, after(second, first.least), first.fresh};
#else
    return {first.scale * second.scale, after(second, first.add), first.fresh};
#endif
}

// r after the stretch, if it was 0 before.
__host__ __device__ inline int32_t result(Effect effect) { return after(effect, 0); }

// The index that the walk reaches after k steps.
#if DIRECTION_FORWARD
__host__ __device__ inline int64_t index_at(int64_t k, int64_t) { return k; }
#else
__host__ __device__ inline int64_t index_at(int64_t k, int64_t n) { return n - 1 - k; }
#endif

// Whether a segment ends between i - 1 and i.
__host__ __device__ inline bool cut_before(Series s, int64_t i) {
#if SEGMENTS_FLAGS
    return s.flag[i];
#elif SEGMENTS_KEYS
    return s.key[i] != s.key[i - 1];
#else
    return i % s.length == 0;
#endif
}

__host__ __device__ inline Effect effect_at(Series s, int64_t k) {
    int64_t i = index_at(k, s.n);
#if DIRECTION_FORWARD
    return effect_of(s.x[i], k == 0 || cut_before(s, i));
#else
    return effect_of(s.x[i], k == 0 || cut_before(s, i + 1));
#endif
}
#endif
