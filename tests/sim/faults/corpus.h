// What the programs of the corpus share. README.md says how they are marked.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr unsigned ALL = 0xffffffff;

template <class T = int> T *zeros(size_t n) {
    T *values;
    cudaMalloc(&values, n * sizeof(T));
    cudaMemset(values, 0, n * sizeof(T));
    cudaDeviceSynchronize();
    return values;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

// The exit status of a correct program: 0 if the device holds the right answer.
inline int expect(const int *answer, int right) {
    int value = ~right;
    cudaDeviceSynchronize();
    cudaMemcpy(&value, answer, sizeof value, cudaMemcpyDefault);
    if (value != right) fprintf(stderr, "the answer is %d, not %d\n", value, right);
    return value != right;
}
