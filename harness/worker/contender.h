/* For the coroutine side of a workload. */
#ifndef CONTENDER_H
#define CONTENDER_H

#include "coro.h"
#include "workload.h"

#ifdef CORO_BACKEND_CPUS
#define CORO_CPUS_NEEDED CORO_BACKEND_CPUS
#else
#define CORO_CPUS_NEEDED 1
#endif

/* coro_new, where failure ends the job. */
static inline coro *make(coro_body *body, const void *arg, const coro_options *options) {
    coro *c = coro_new(body, (void *)arg, options);
    if (CORO_UNLIKELY(!c))
        job_cannot_make(coro_errno);
    return c;
}

/* The next value of a coroutine that yields numbers. */
CORO_INLINE uintptr_t next_number(coro *c) {
    return (uintptr_t)coro_resume(c, NULL).value;
}

/* The same, for a loop that is shared with rivals whose handles change. */
CORO_INLINE uintptr_t next_number_at(void **c) {
    return next_number((coro *)*c);
}

/* A body that yields 0, 1, 2 ... */
static inline void *count_up(coro *self, void *arg) {
    (void)arg;
    CORO_BEGIN(self, my, uintptr_t number;);
    for (my->number = 0;; my->number++)
        CORO_YIELD(self, (void *)my->number);
    CORO_END(NULL);
}

/* Times the taking of `count` numbers, and folds them. */
static inline uintptr_t time_numbers(coro *c, size_t count) {
    uintptr_t answer = 0;
    clock_start();
    for (; count; count--)
        answer = fold(answer, next_number(c));
    clock_stop();
    return answer;
}

#endif
