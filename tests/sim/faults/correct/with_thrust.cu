// A Thrust vector is device memory, and Thrust's calls take their turn between kernels.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include "../corpus.h"

__global__ void add(int *values) { values[threadIdx.x] += threadIdx.x; }

int main() {
    thrust::device_vector<int> values(100, 1);
    add<<<1, 100>>>(thrust::raw_pointer_cast(values.data()));
    int sum = thrust::reduce(values.begin(), values.end());
    add<<<1, 100>>>(thrust::raw_pointer_cast(values.data()));
    return sum != 5050 || values[10] != 21;
}
