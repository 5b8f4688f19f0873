// What every rung is given. The pointers are to the device's memory.
#pragma once

struct Job {
    const float *x;
    int64_t n;
    int block;        // threads in a block
    double *total;    // the result
    double *scratch;  // room for (n + 1) / 2 partial sums
};
