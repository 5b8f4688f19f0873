// Bytes that look random, and whose histogram is known exactly.
//
// The array is cut into 256 stripes. The bytes at one place in all the stripes take every value
// once, from a random start. The few bytes after the last stripe count up from 0. Then the lowest
// `hot` per cent of the values are all replaced by one.
#pragma once

enum { BINS = 256, HOT_BIN = 77 };

__host__ __device__ static inline unsigned char bin_of(unsigned value, int hot) {
    return (unsigned char)((int)value < BINS * hot / 100 ? (unsigned)HOT_BIN : value);
}

__host__ __device__ static inline unsigned char byte_at(int64_t i, int64_t n, int hot) {
    unsigned stripe = (unsigned)(n / BINS), place = (unsigned)i;
    if (place >= stripe * BINS) return bin_of(place % BINS, hot);
    return bin_of((unsigned)(lab_hash(place % stripe) + place / stripe) % BINS, hot);
}

__host__ __device__ static inline unsigned exact_count(int64_t bin, int64_t n, int hot) {
    int64_t count = 0;
    for (int value = 0; value < BINS; value++)
        if (bin_of(value, hot) == bin) count += n / BINS + (value < n % BINS);
    return (unsigned)count;
}
