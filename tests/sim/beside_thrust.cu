// Thrust's memory and its stream policy, and a block that waits for a later one by
// cuda::atomic_ref.
#include <cuda/atomic>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

__global__ void pass(int *values, int *flag) {
    cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
    if (blockIdx.x == 0) {
        while (!ready.load(cuda::memory_order_acquire)) continue;
        values[1] = values[0] + 1;
    } else {
        values[0] = 5;
        ready.store(1, cuda::memory_order_release);
    }
}

int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    thrust::device_vector<int> values(2);
    thrust::device_ptr<int> flag = thrust::device_malloc<int>(1);
    *flag = 0;
    pass<<<2, 1, 0, stream>>>(values.data().get(), flag.get());
    thrust::transform(thrust::cuda::par.on(stream), values.begin(), values.end(), values.begin(),
                      [] __device__(int value) { return 2 * value; });
    printf("%d\n", (int)values[1]);
    thrust::device_free(flag);
}
