/* coro_stack_used, for stacks that are not the pool's. Their owner keeps a record for each
   coroutine: 0 if it is not measured, then a mark while its stack lasts, and then the answer. */
#ifndef CORO_USED_H
#define CORO_USED_H

#include "../core/process.h"

static inline bool coro_is_measuring_stacks(void) {
    return CORO_UNLIKELY(__atomic_load_n(&coro_process.pool.is_measuring, __ATOMIC_RELAXED));
}

/* Cleans the stack, and returns the record. */
size_t coro_depth_start(coro_bounds stack);
/* The answer. Put it in the record before the stack goes. */
size_t coro_depth(size_t record, coro_bounds stack);

/* Where each coroutine is a thread, that thread calls these around the body. */
void coro_measure_thread_from_here(coro *self);
void coro_measure_thread_at_end(coro *self);

#endif
