// Plain C, which a C++ compiler would refuse.
long total(const int *restrict values, int n) {
    long new = 0;
    for (int i = 0; i < n; i++) new += values[i];
    return new;
}
