// What the lessons do on the host, round the part that they teach: make a vector from a formula,
// print one, and hold one against a formula.
#ifndef INSPECT_H
#define INSPECT_H

#include "../common/lab.h"

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

template <class T, class Formula> thrust::device_vector<T> vector_of(int64_t n, Formula item) {
    thrust::host_vector<T> host(n);
    for (int64_t i = 0; i < n; i++) host[i] = (T)item(i);
    return host;
}

template <class T> void show(const char *name, const thrust::device_vector<T> &vector) {
    lab_say("  %-13s", name);
    for (T item : thrust::host_vector<T>(vector)) lab_say("%4g", (double)item);
    lab_say("\n");
}

// How many of the first n items differ from the formula, or are missing.
template <class T, class Formula>
int64_t count_wrong(const thrust::device_vector<T> &vector, int64_t n, Formula item) {
    thrust::host_vector<T> host = vector;
    int64_t wrong = 0;
    for (int64_t i = 0; i < n; i++) wrong += i >= (int64_t)host.size() || host[i] != (T)item(i);
    return wrong;
}

// The usual checks of a vector of whole numbers: every item, the length, and the last item.
template <class T, class Formula>
void check_vector(const thrust::device_vector<T> &vector, int64_t n, Formula item) {
    lab_equal("wrong", count_wrong(vector, n, item), 0);
    lab_equal("length", (int64_t)vector.size(), n);
    if (n > 0 && !vector.empty())
        lab_near("last", (double)(T)vector.back(), (double)(T)item(n - 1), 0);
}

#endif
