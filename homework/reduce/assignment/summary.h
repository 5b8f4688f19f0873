// What you return. The grader uses its own copy of this file.
#include <stdint.h>

struct Summary {
#if OPERATOR_PAIRS
    uint32_t pairs;
#elif OPERATOR_PRODUCT
    uint32_t product;
#else
    uint32_t hash;
#endif
    int64_t where;
};
