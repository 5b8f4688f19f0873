// The energy by one Thrust reduction over the pairs' numbers.
#include "flat.h"
#include "pair.h"
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#if STARTER
// TODO: a function object that turns a pair's number into its energy, through pair_at.

double energy_thrust_flat(Points p) {
    // TODO: sum it over all the pairs, on the device, without storing them.
    return 0;
}
#else
struct EnergyOfPair {
    Points p;
    __host__ __device__ double operator()(int64_t k) const {
        Pair pair = pair_at(k);
        return pair_energy(p, pair.i, pair.j);
    }
};

double energy_thrust_flat(Points p) {
    thrust::counting_iterator<int64_t> first(0);
    int64_t pairs = p.n * (p.n - 1) / 2;
    return thrust::transform_reduce(thrust::device, first, first + pairs, EnergyOfPair{p}, 0.0,
                                    thrust::plus<double>());
}
#endif
