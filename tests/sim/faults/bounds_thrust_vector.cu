// One past the end of a Thrust vector.
#include <thrust/device_vector.h>

#include "corpus.h"

__global__ void fill(int *out) {
    out[threadIdx.x] = 1;  // error: out of bounds
}

int main() {
    thrust::device_vector<int> values(100);
    fill<<<1, 101>>>(thrust::raw_pointer_cast(values.data()));
    cudaDeviceSynchronize();
}
