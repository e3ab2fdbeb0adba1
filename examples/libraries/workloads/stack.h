/* Stacks whose tops do not compete for a few sets of the caches, as those from malloc would. */
#ifndef STACK_H
#define STACK_H

#include "workload.h"

#include <errno.h>
#include <stdlib.h>

enum { STACK_SIZE = 64 << 10 };

static inline void *or_give_up(void *made) {
    if (!made)
        job_cannot_make(ENOMEM);
    return made;
}

static inline coro_bounds new_stack(void) {
    enum { STRIDE = STACK_SIZE + 4096 + 64, AT_ONCE = 1024 };
    static char *chunk;
    static size_t made;
    if (made % AT_ONCE == 0)
        chunk = (char *)or_give_up(aligned_alloc(4096, (size_t)AT_ONCE * STRIDE));
    coro_bounds stack = {chunk + made++ % AT_ONCE * STRIDE, STACK_SIZE};
    return stack;
}

#endif
