// A struct is copied to the device, but what it points to is not.
#include "corpus.h"

struct List {
    int *items;
};

__global__ void first(const List *list, int *out) {
    *out = list->items[0];  // error: device access to host memory
}

int main() {
    static int items[4];
    List list = {items}, *copy = zeros<List>(1);
    cudaMemcpy(copy, &list, sizeof list, cudaMemcpyHostToDevice);
    first<<<1, 1>>>(copy, zeros(1));
    cudaDeviceSynchronize();
}
