/* An endless sequence of random numbers below a bound, which a sent value replaces. */
#include "workload.h"

enum { FIRST_BOUND = 1000 };

static inline uintptr_t below(uintptr_t bound, uint32_t random) {
    return (random >> 16) * bound >> 16;
}

/* What the consumer sends for its next number: now and then a new bound, else 0. */
static inline uintptr_t steering(size_t left) {
    return left % 16 == 0 ? 1 + left % 4096 : 0;
}
