/* What a coroutine holds beyond its control block, newest first: what coro_defer registered, the
   sources of its for-each loops, and any exception state, which is always at the head. */
#ifndef CORO_CLEANUP_H
#define CORO_CLEANUP_H

#include "../coro.h"

typedef struct coro_cleanup {
    struct coro_cleanup *older, **link; /* `link` points here, so a loop's end need not search */
    enum { CORO_DEFERRED, CORO_LOOP_SOURCE, CORO_ITERATION, CORO_KEPT_EXCEPTIONS } kind;
    union {
        struct {
            void (*run)(void *arg);
            void *arg;
        } deferred;
        struct {
            coro *source;
            struct coro_cleanup *outer; /* the loop around it, in a body without a stack */
        } loop;
        struct {
            coro_each *each;
            void *collection;
        } iteration; /* what a body of coro_from_each runs; there is nothing to clean up */
        coro_exceptions exceptions;
    };
} coro_cleanup;

/* NULL if there is no memory. An entry is either attached to a coroutine or discarded. */
coro_cleanup *coro_cleanup_new(void);
void coro_cleanup_attach(coro *c, coro_cleanup *entry);
void coro_cleanup_discard(coro_cleanup *entry);

/* Runs cleanups until none is left, or it comes to a loop's source, which it returns unfreed. */
coro *coro_run_cleanups_until_source(coro *c);

static inline void coro_run_cleanups(coro *c) {
    coro_family_cleaning_up();
    while (CORO_UNLIKELY(c->cleanups))
        coro_free(coro_run_cleanups_until_source(c));
    coro_family_cleaned_up(c);
}

static inline bool coro_keeps_exceptions(const coro *c) {
    return c->cleanups && c->cleanups->kind == CORO_KEPT_EXCEPTIONS;
}

void coro_keep_exceptions(coro *c, coro_exceptions exceptions);
/* Empty if it keeps none. */
coro_exceptions coro_take_kept_exceptions(coro *c);

/* The calling thread's, or NULL without a C++ runtime. */
coro_exceptions *coro_runtime_exceptions(void);
void coro_exchange_exceptions_now(coro *c);

CORO_INLINE bool coro_process_may_throw(void) {
    uintptr_t plain_serial;
    CORO_READ_THREAD(plain_serial, plain_serial);
    return CORO_EXCHANGES_EXCEPTIONS && !plain_serial;
}

static inline bool coro_has_exceptions(const coro *c) {
    return CORO_UNLIKELY(!coro_no_exceptions_here() || coro_keeps_exceptions(c));
}

/* Whether a switch to or from `c` has exception state to exchange. */
CORO_INLINE bool coro_has_exceptions_to_exchange(const coro *c) {
    return CORO_UNLIKELY(coro_process_may_throw()) && coro_has_exceptions(c);
}

static inline void coro_exchange_exceptions(coro *c) {
    if (coro_has_exceptions_to_exchange(c))
        coro_exchange_exceptions_now(c);
}

#endif
