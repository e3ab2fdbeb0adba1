/* A coroutine's state is one word. It equals the owning thread's serial exactly when that thread
   may resume the coroutine with nothing else to do, so the usual resume checks everything with one
   compare. Serials and pointers have their low three bits clear, which leaves those for a tag.
   docs/architecture.md has the diagram. */
#ifndef CORO_STATE_H
#define CORO_STATE_H

#include "../backend/contract.h"

enum {
    CORO_STATE_TAGS = 7,
    CORO_TAG_OWNED = 0,      /* + serial: idle */
    CORO_TAG_OWNED_MORE = 1, /* + serial: idle, with a floating-point mode or exceptions */
    CORO_STATE_MIGRANT = 2,  /* idle, for any thread */
    CORO_STATE_DONE = 3,     /* the tags above this one all count as running */
    /* Or it has just yielded, which its resumer will record. A resume that was not inline adds its
       thread's serial. */
    CORO_STATE_RUNNING = 4,
    CORO_STATE_RETURNED = 5,   /* its cleanups have yet to run */
    CORO_TAG_HANDING_OVER = 6, /* + the coroutine that its resumer is to resume next */
    CORO_TAG_IN_CHAIN = 7,     /* + where its resumer looks for which coroutine came back */
    CORO_STATE_ABANDONED = CORO_STATE_RUNNING + 8,  /* coro_free has woken it, to end it */
    CORO_STATE_UNWINDING = CORO_STATE_RUNNING + 16, /* and its destructors are running */
    CORO_LEAST_SERIAL = 24,
};

static inline bool coro_state_is_running(uintptr_t state) {
    return (state & CORO_STATE_TAGS) >= CORO_STATE_RUNNING;
}

static inline void *coro_state_pointer(uintptr_t state) {
    return (void *)(state & ~(uintptr_t)CORO_STATE_TAGS);
}

#endif
