/* Recycles stacks: first within a thread, then between threads, then back to the system. */
#ifndef CORO_STACK_POOL_H
#define CORO_STACK_POOL_H

#include "../core/thread.h"
#include "map.h"

enum { CORO_MOST_CACHED = 64, CORO_DEFAULT_CLASS = 3 };

/* Larger stacks do not fit in a thread's share. */
enum { CORO_CACHED_CLASSES = 9 };

typedef struct {
    coro_stack_cache *of_class[CORO_SIZE_CLASSES], storage[CORO_SIZE_CLASSES];
    uint32_t classes_used; /* a bit each */
    unsigned sharing_log2; /* when the limits were set */
    coro_stack *before_slots, *slots[CORO_CACHED_CLASSES][CORO_MOST_CACHED];
} coro_thread_caches;

/* The free stacks that any thread may take. */
typedef struct {
    struct coro_idle_stacks {
        coro_stack **slots;
        uint32_t *kib_below; /* resident in the slots before each, and at `count` in them all */
        size_t count;
        size_t measured; /* the slots before this have not been used since they were measured */
    } of_class[CORO_SIZE_CLASSES];
    size_t kib;
    unsigned sharing_log2; /* the threads' allowance is split 2^this ways */
    uint32_t epoch;
    size_t faulted_at_epoch;
    uint64_t last_look;
    bool is_measuring; /* the program asks how deep its coroutines go */
} coro_stack_pool;

/* NULL when there is no guarded stack to be had. */
coro_stack *coro_stack_take_uncached(unsigned size_class);
void coro_stack_give_uncached(coro_stack *stack);
void coro_pool_trim(void);
/* From now on, each stack is cleaned before it is used. coro.h makes this a constructor. */
void coro_start_measuring_stacks(void);

/* With the process's lock held. */
void coro_pool_thread_came(coro_thread_caches *caches);
void coro_pool_thread_left(coro_thread_caches *caches);
void coro_pool_forked(void);
/* The thread has gone, and its thread-locals are about to. */
void coro_pool_detach(coro_thread_caches *caches);

/* NULL if it has none. `top` goes down before `bottom` is read, which take_back counts on. */
CORO_INLINE coro_stack *coro_cache_take(coro_stack_cache *cache) {
    coro_stack **top = cache->top - 1;
    __atomic_store_n(&cache->top, top, __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (CORO_UNLIKELY(top < __atomic_load_n(&cache->bottom, __ATOMIC_RELAXED))) {
        __atomic_store_n(&cache->top, top + 1, __ATOMIC_RELAXED);
        return NULL;
    }
    coro_stack *stack = *top;
    if (!stack)
        __builtin_unreachable();
    return stack;
}

/* False if it has no room. */
CORO_INLINE bool coro_cache_give(coro_stack_cache *cache, coro_stack *stack) {
    coro_stack **top = cache->top;
    if (CORO_UNLIKELY(top >= __atomic_load_n(&cache->limit, __ATOMIC_RELAXED)))
        return false;
    *top = stack;
    __atomic_store_n(&cache->top, top + 1, __ATOMIC_RELEASE);
    return true;
}

#endif
