#include "workload.h"

/* A case's `size` is its number of filters. */
enum { PULLED, HANDED_ON, BYPASSED };
enum { MOST_FILTERS = 1000 };

static inline uintptr_t filtered(uintptr_t item) {
    return item * 5 + 1;
}

static inline bool bypasses(uintptr_t item) {
    return item % 4 != 0;
}
