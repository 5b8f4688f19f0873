// Fences, in the three patterns that need them: a last-block ticket, a lock and a flag.
#include "show.h"

__device__ unsigned tickets;
__global__ void last_block_sums(volatile int *partial, int *total) {
    __shared__ bool last;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = blockIdx.x * blockIdx.x;
        __threadfence();
        last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (!last) return;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) atomicAdd(total, partial[i]);
}

// Lanes of one warp contend too, so the holder must run on while its neighbours spin.
__global__ void under_a_lock(int *lock, volatile int *total) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *total = *total + 3;
    __threadfence();
    atomicExch(lock, 0);
}

// The first thread waits for the last.
__global__ void wait_for_a_flag(int *out) {
    __shared__ volatile int flag, message;
    if (threadIdx.x == 0) flag = 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        while (!flag) __nanosleep(20);
        __threadfence_block();
        *out = message;
    } else if (threadIdx.x == blockDim.x - 1) {
        message = 42;
        __threadfence_system();
        flag = 1;
    }
}

int main() {
    int *out = device_zeros<int>(4), *partial = device_zeros<int>(300);
    for (int i = 0; i < 2; i++) last_block_sums<<<300, 64>>>(partial, out);
    show("ticket, twice", out);
    under_a_lock<<<5, 40>>>(out + 1, out + 2);
    show("lock and total", out + 1, 2);
    wait_for_a_flag<<<1, 96>>>(out + 3);
    show("flag", out + 3);
}
