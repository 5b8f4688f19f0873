// The scan and the compaction with Thrust's algorithms. STATEMENT.md says what they compute.
#include "effect.h"
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#if STARTER
// TODO: your function objects. Give an algorithm thrust::device first, and it takes plain pointers.

// y has room for s.n results in device memory.
void scan(Series s, int32_t *y) {
    // TODO: scan the values' effects with join.
}

// y and kept have n places each in device memory. Returns how many indices it has put in kept.
int64_t compact(const int32_t *y, int64_t n, int32_t limit, int32_t *kept) {
    return 0;  // TODO
}
#else
struct EffectAt {
    Series s;
    __host__ __device__ Effect operator()(int64_t k) const { return effect_at(s, k); }
};

struct Join {
    __host__ __device__ Effect operator()(Effect a, Effect b) const { return join(a, b); }
};

struct Result {
    __host__ __device__ int32_t operator()(Effect effect) const { return result(effect); }
};

struct Above {
    const int32_t *y;
    int32_t limit;
    __host__ __device__ bool operator()(int32_t i) const { return y[i] > limit; }
};

// y has room for s.n results in device memory.
void scan(Series s, int32_t *y) {
    auto effects = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), EffectAt{s});
    thrust::device_vector<Effect> so_far(s.n);
    thrust::inclusive_scan(thrust::device, effects, effects + s.n, so_far.begin(), Join());
#if DIRECTION_FORWARD
    thrust::transform(thrust::device, so_far.begin(), so_far.end(), y, Result());
#else
    thrust::transform(thrust::device, so_far.rbegin(), so_far.rend(), y, Result());
#endif
}

// y and kept have n places each in device memory. Returns how many indices it has put in kept.
int64_t compact(const int32_t *y, int64_t n, int32_t limit, int32_t *kept) {
#if DIRECTION_FORWARD
    thrust::counting_iterator<int32_t> indices(0);
#else
    auto indices = thrust::make_reverse_iterator(thrust::counting_iterator<int32_t>(n));
#endif
    return thrust::copy_if(thrust::device, indices, indices + n, kept, Above{y, limit}) - kept;
}
#endif
