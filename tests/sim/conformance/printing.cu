// printf in a kernel, and an assert that holds. sticky_errors.cu has one that fails.
#include <assert.h>

#include "show.h"

__global__ void formats(const int *zero) {
    assert(*zero == 0);
    printf("%d %5d|%-5d|%05u %x %#o %c %%\n", -1, 2, 3, 4u, 255, 8, 'z');
    printf("%ld %lld %llu %hd\n", -(1L << 40), -(1LL << 62), ~0ull, (short)-3);
    printf("%f %.2f %10.3e %g %a\n", 1.5f, 2.0 / 3, 12345.678, 1e-7f, 0.75);
    printf("%s|%8s|%.3s|\n", "text", "right", "cut short");
    printf("no arguments\n");
}

// Only barriers and launches put the lines of different threads in an order.
__global__ void in_turn() {
    for (int turn = 2; turn >= 0; turn--) {
        if (threadIdx.x == 40u * turn) printf("thread %u\n", threadIdx.x);
        __syncthreads();
    }
}

__global__ void chorus() { printf("one of six\n"); }

int main() {
    formats<<<1, 1>>>(device_zeros<int>(1));
    printf("The host prints first: a kernel's lines appear at the next synchronisation.\n");
    finish();
    in_turn<<<1, 96>>>();
    chorus<<<3, 2>>>();
    finish();
    printf("The end.\n");
}
