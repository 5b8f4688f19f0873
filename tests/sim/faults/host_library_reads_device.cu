// The C library reads a device pointer, so no line of the program does.
#include "corpus.h"

int main() {
    char *text = zeros<char>(16);
    printf("%zu\n", strlen(text));  // error: host access to device memory
    cudaDeviceSynchronize();
}
