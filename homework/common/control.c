// The control for C and Thrust parts: a count that is right, or racy on request. A compiler or a
// checker that cannot tell these apart must not judge a student.
#include "driver.h"

void hw_call(void) {
    static volatile int k;
    bool racy = hw_int("racy");
    k = 0;
#pragma omp parallel num_threads(2)
    for (int turn = 0; turn < 64; turn++) {
        if (racy || turn % 2 == omp_get_thread_num()) k = k + 1;
#pragma omp barrier
    }
    hw_return_int("count", k);
}
