/* What coro_defer registered. */
#ifndef CORO_CLEANUP_H
#define CORO_CLEANUP_H

#include "../coro.h"

void coro_run_newest_cleanup(coro *c);

static inline void coro_run_cleanups(coro *c) {
    while (CORO_UNLIKELY(c->cleanups))
        coro_run_newest_cleanup(c);
}

#endif
