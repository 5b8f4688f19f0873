// A fault in a kernel ruins the device for the rest of the process, so each gets its own.
#include <assert.h>
#include <sys/wait.h>
#include <unistd.h>

#include "show.h"

__global__ void store(int *out) { *out = 1; }  // NOLINT(*NullDereference): on purpose
__global__ void failed_assert(int *out) { assert(*out == 12345); }
__global__ void trap(int *) { __trap(); }

static void ruin(const char *name, void kernel(int *), bool null) {
    fflush(stdout);
    if (fork() != 0) {
        int status;
        wait(&status);
        printf("the process ends with %d\n\n", status);
        return;
    }
    printf("%s\n", name);
    int value, *out = device_zeros<int>(1), *more;
    kernel<<<2, 2>>>(null ? nullptr : out);
    STATUS(cudaDeviceSynchronize());
    STATUS(cudaGetLastError());
    STATUS(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost));
    STATUS(cudaMalloc(&more, 4));
    store<<<1, 1>>>(out);
    STATUS(cudaGetLastError());
    STATUS(cudaStreamSynchronize(0));
    STATUS(cudaFree(out));
    exit(0);
}

int main() {
    ruin("a null pointer", store, true);
    ruin("a failed assert", failed_assert, false);
    ruin("a trap", trap, false);
}
