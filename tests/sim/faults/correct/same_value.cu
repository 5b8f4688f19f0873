// Many threads raise one flag. Whoever wins, the value is the same.
#include "../corpus.h"

__global__ void search(int *found) {
    if (threadIdx.x % 7 == 0) *found = 1;  // warning: same-value race
}

int main() {
    int *found = zeros(1);
    search<<<2, 64>>>(found);
    return expect(found, 1);
}
