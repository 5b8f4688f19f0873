// Streams, events and host callbacks: what each of them puts in order.
#include "show.h"

// Appends a digit to a number, slowly enough for work in another stream to overtake it.
__global__ void append(int *number, int digit) {
    int before = *number;
    for (int i = 0; i < 200; i++) __nanosleep(1000);
    *number = 10 * before + digit;
}

static void CUDART_CB append_nine(void *number) { *(int *)number = 10 * *(int *)number + 9; }
static void CUDART_CB append_status(cudaStream_t, cudaError_t status, void *number) {
    *(int *)number = 10 * *(int *)number + (status == cudaSuccess ? 8 : 0);
}

int main() {
    cudaStream_t a, b, apart, urgent;
    int least, greatest;
    unsigned flags;
    OK(cudaStreamCreate(&a));
    OK(cudaStreamCreate(&b));
    OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    OK(cudaStreamCreateWithPriority(&urgent, cudaStreamDefault, greatest));
    OK(cudaStreamGetFlags(apart, &flags));
    SHOW(flags), SHOW(greatest < least);
    int *numbers = device_zeros<int>(4), *host;
    OK(cudaMallocHost(&host, sizeof(int)));

    append<<<1, 1, 0, a>>>(numbers, 1);
    append<<<1, 1, 0, a>>>(numbers, 2);
    append<<<1, 1>>>(numbers, 3);
    append<<<1, 1, 0, urgent>>>(numbers, 4);
    show("the default stream waits for the others, and they for it", numbers);

    cudaEvent_t start, stop, untimed, unused;
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&stop));
    OK(cudaEventCreate(&unused));
    OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    OK(cudaEventRecord(start, a));
    for (int digit = 1; digit < 6; digit += 2) {  // one event, used again and again
        append<<<1, 1, 0, a>>>(numbers + 1, digit);
        OK(cudaEventRecord(untimed, a));
        OK(cudaStreamWaitEvent(apart, untimed));
        append<<<1, 1, 0, apart>>>(numbers + 1, digit + 1);
        OK(cudaEventRecord(untimed, apart));
        OK(cudaStreamWaitEvent(a, untimed, 0));
    }
    OK(cudaMemcpyAsync(host, numbers + 1, sizeof(int), cudaMemcpyDeviceToHost, a));
    OK(cudaEventRecord(stop, a));
    OK(cudaEventSynchronize(stop));
    printf("events: %d\n", *host);
    float milliseconds = -1;
    STATUS(cudaEventElapsedTime(&milliseconds, start, stop));
    SHOW(milliseconds > 0);
    STATUS(cudaEventQuery(stop));
    STATUS(cudaEventQuery(unused));
    STATUS(cudaStreamWaitEvent(b, unused));

    append<<<1, 1, 0, b>>>(numbers + 2, 1);
    OK(cudaMemcpyAsync(host, numbers + 2, sizeof(int), cudaMemcpyDeviceToHost, b));
    OK(cudaLaunchHostFunc(b, append_nine, host));
    OK(cudaStreamAddCallback(b, append_status, host, 0));
    OK(cudaMemcpyAsync(numbers + 2, host, sizeof(int), cudaMemcpyHostToDevice, b));
    append<<<1, 1, 0, b>>>(numbers + 2, 2);
    OK(cudaStreamDestroy(b));  // its work still runs
    show("callbacks", numbers + 2);

    *host = 0;
    append<<<1, 1, 0, apart>>>(host, 5);
    while (cudaStreamQuery(apart) == cudaErrorNotReady) continue;
    STATUS(cudaGetLastError());
    append<<<1, 1, 0, cudaStreamPerThread>>>(host, 6);
    OK(cudaStreamSynchronize(cudaStreamPerThread));
    append<<<1, 1, 0, cudaStreamLegacy>>>(host, 7);
    OK(cudaEventRecord(stop));
    while (cudaEventQuery(stop) == cudaErrorNotReady) continue;
    printf("polling: %d\n", *host);

    STATUS(cudaEventElapsedTime(&milliseconds, start, untimed));
    STATUS(cudaEventElapsedTime(&milliseconds, start, unused));
    STATUS(cudaEventDestroy(start));
}
