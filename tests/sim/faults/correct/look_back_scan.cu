// Each block publishes its sum, looks back over those before it, and publishes its prefix.
#include "../corpus.h"

enum { NOTHING, SUM, PREFIX };

__global__ void scan(int *next, volatile int *state, volatile int *sums, volatile int *prefixes) {
    int tile = atomicAdd(next, 1), before = 0;
    sums[tile] = tile + 1;
    __threadfence();
    state[tile] = SUM;
    for (int other = tile - 1; other >= 0; other--) {
        int seen;
        while ((seen = state[other]) == NOTHING) continue;
        __threadfence();
        before += seen == PREFIX ? prefixes[other] : sums[other];
        if (seen == PREFIX) break;
    }
    prefixes[tile] = before + tile + 1;
    __threadfence();
    state[tile] = PREFIX;
}

int main() {
    int *prefixes = zeros(100);
    scan<<<100, 1>>>(zeros(1), zeros(100), zeros(100), prefixes);
    return expect(prefixes + 99, 5050);
}
