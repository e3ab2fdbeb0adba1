/* Recycles stacks: first within a thread, then between threads, then back to the system. */
#ifndef CORO_STACK_POOL_H
#define CORO_STACK_POOL_H

#include "../core/thread.h"
#include "map.h"

coro_stack *coro_stack_take_uncached(coro_stack_cache *cache, unsigned size_class);
void coro_stack_give_uncached(coro_stack_cache *cache, coro_stack *stack);
void coro_stack_cache_flush(coro_thread *thread);

/* Arranges for the calling thread's cache to be flushed at its exit. 0 or an errno value. */
int coro_thread_watch_exit(void);

static inline unsigned coro_size_class(size_t size) {
    if (size <= coro_class_size(0))
        return 0;
    return 32U - (unsigned)__builtin_clz((unsigned)size - 1) - CORO_SMALLEST_STACK_LOG2;
}

static inline coro_stack_cache *coro_cache_for(coro_thread *here, size_t size) {
    return &here->stacks[coro_size_class(size)];
}

static inline bool coro_cache_is_empty(const coro_stack_cache *cache) {
    return cache->top == cache->bottom;
}

/* `size` is at most CORO_MAX_STACK_SIZE. NULL when there is no guarded stack to be had. */
static inline coro_stack *coro_stack_take(coro_thread *here, size_t size) {
    coro_stack_cache *cache = coro_cache_for(here, size);
    if (CORO_UNLIKELY(coro_cache_is_empty(cache)))
        return coro_stack_take_uncached(cache, coro_size_class(size));
    return *--cache->top;
}

static inline void coro_stack_give(coro_thread *here, coro_stack *stack) {
    coro_stack_cache *cache = &here->stacks[stack->size_class];
    if (CORO_UNLIKELY(cache->top == cache->limit))
        coro_stack_give_uncached(cache, stack);
    else
        *cache->top++ = stack;
}

#endif
