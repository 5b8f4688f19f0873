// Work passed round all the devices. The output is the same for any number of them.
// Env: SIM_DEVICES=2
#include "show.h"

__device__ int owner;  // each device has its own

__global__ void add(int *value, int amount) { *value += amount; }

int main() {
    int count, current, *values[64];
    OK(cudaGetDeviceCount(&count));
    const char *simulated = getenv("SIM_DEVICES");
    SHOW(!simulated || count == atoi(simulated));

    bool in_place = true;
    for (int device = 0; device < count; device++) {
        OK(cudaSetDevice(device));
        OK(cudaGetDevice(&current));
        OK(cudaMemcpyToSymbol(owner, &device, sizeof device));
        values[device] = device_zeros<int>(2);
        cudaPointerAttributes attributes;
        OK(cudaPointerGetAttributes(&attributes, values[device]));
        in_place &= current == device && attributes.device == device;
    }
    SHOW(in_place);

    bool own_variables = true;
    for (int step = 0; step < 6; step++) {
        int device = step % count, next = (step + 1) % count;
        OK(cudaSetDevice(device));
        OK(cudaMemcpyFromSymbol(&current, owner, sizeof current));
        own_variables &= current == device;
        // NOLINTNEXTLINE(*UndefinedBinaryOperatorResult): there is at least one device
        add<<<1, 1>>>(values[device] + step % 2, 1 << step);
        OK(cudaMemcpyPeer(values[next] + (step + 1) % 2, next, values[device] + step % 2, device,
                          sizeof(int)));
        finish();
    }
    SHOW(own_variables);
    OK(cudaSetDevice(6 % count));
    show("after six steps", values[6 % count]);

    OK(cudaSetDevice(0));
    int can;
    OK(cudaDeviceCanAccessPeer(&can, 0, 0));
    SHOW(can);
    STATUS(cudaDeviceEnablePeerAccess(0, 0));
    STATUS(cudaSetDevice(count));
    STATUS(cudaSetDevice(-1));
    cudaDeviceProp properties;
    STATUS(cudaGetDeviceProperties(&properties, count));
    STATUS(cudaDeviceReset());
}
