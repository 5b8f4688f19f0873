// The energy by a Thrust reduction over the rows, each of which is a sum of its own.
#include "pair.h"
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#if STARTER
// TODO: a function object that gives the energy of point i with all the points before it.

double energy_thrust_nested(Points p) {
    // TODO: sum it over all the points, on the device.
    return 0;
}
#else
struct EnergyWith {
    Points p;
    int64_t i;
    __host__ __device__ double operator()(int64_t j) const { return pair_energy(p, i, j); }
};

// thrust::seq runs an algorithm inside the thread that calls it.
struct EnergyOfRow {
    Points p;
    __host__ __device__ double operator()(int64_t i) const {
        thrust::counting_iterator<int64_t> first(0);
        return thrust::transform_reduce(thrust::seq, first, first + i, EnergyWith{p, i}, 0.0,
                                        thrust::plus<double>());
    }
};

double energy_thrust_nested(Points p) {
    thrust::counting_iterator<int64_t> first(0);
    return thrust::transform_reduce(thrust::device, first, first + p.n, EnergyOfRow{p}, 0.0,
                                    thrust::plus<double>());
}
#endif
