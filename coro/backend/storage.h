/* Where a control block lives: at the top of its pooled stack, which saves an allocation and a TLB
   entry, or else on the heap. */
#ifndef CORO_STORAGE_H
#define CORO_STORAGE_H

#include "../coro.h"
#include "../stack/pool.h"

#ifdef CORO_BACKEND_POOLED_STACK

/* The block starts on a cache line, and shares its last with the stack's own record. */
enum {
    CORO_BLOCK_LINES = (sizeof(coro) + sizeof(coro_stack) + CORO_CACHE_LINE - 1) / CORO_CACHE_LINE,
    CORO_BLOCK_SIZE = (size_t)CORO_BLOCK_LINES * CORO_CACHE_LINE - sizeof(coro_stack),
};

/* Whether coro_block_take will need no call. */
static inline bool coro_block_at_hand(coro_thread *here, size_t stack_size) {
    return !coro_cache_is_empty(coro_cache_for(here, stack_size));
}

static inline coro *coro_block_take(coro_thread *here, coro_bounds *bounds) {
    coro_stack *stack = coro_stack_take(here, bounds->size);
    if (CORO_UNLIKELY(!stack))
        return NULL;
    coro *c = (coro *)((char *)stack - CORO_BLOCK_SIZE);
    c->stack_size = (size_t)((char *)c - stack->low);
    *bounds = (coro_bounds){(char *)c - c->stack_size, c->stack_size};
    return c;
}

static inline void coro_block_give(coro *c) {
    coro_stack_give(coro_here(), (coro_stack *)((char *)c + CORO_BLOCK_SIZE));
}

#else

static inline bool coro_block_at_hand(coro_thread *here, size_t stack_size) {
    (void)here, (void)stack_size;
    return true;
}

coro *coro_block_take(coro_thread *here, coro_bounds *bounds);
void coro_block_give(coro *c);

#endif
#endif
