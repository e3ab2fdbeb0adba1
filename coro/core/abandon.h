/* Ending a coroutine half-way through its body. */
#ifndef CORO_ABANDON_H
#define CORO_ABANDON_H

#include "process.h"

static inline bool coro_process_unwinds(void) {
    return __atomic_load_n(&coro_process.runtime.forced_unwind, __ATOMIC_ACQUIRE);
}

/* Wakes an idle coroutine, which the caller has claimed, and returns when it has ended. */
void coro_end_half_way(coro *c, bool unwinding);

#endif
