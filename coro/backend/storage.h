/* Where a control block lives: at the top of its pooled stack, which saves an allocation and a TLB
   entry, or else on the heap. `bounds` goes in with the size that is wanted. */
#ifndef CORO_STORAGE_H
#define CORO_STORAGE_H

#include "../core/process.h"
#include "../coro.h"

/* On a pooled stack the block starts on a cache line, and shares its last with the stack's record.
 */
enum {
    CORO_BLOCK_LINES = (sizeof(coro) + sizeof(coro_stack) + CORO_CACHE_LINE - 1) / CORO_CACHE_LINE,
    CORO_BLOCK_SIZE = (size_t)CORO_BLOCK_LINES * CORO_CACHE_LINE - sizeof(coro_stack),
};

#ifdef CORO_BACKEND_POOLED_STACK

CORO_INLINE coro *coro_block_on(coro_stack *stack, coro_bounds *bounds) {
    if (CORO_UNLIKELY(!stack))
        return NULL;
    coro *c = (coro *)((char *)stack - CORO_BLOCK_SIZE);
    c->stack_size = (size_t)((char *)c - stack->low);
    CORO_STORE_APART();
    *bounds = coro_bounds_of(c);
    return c;
}

/* NULL where it would take a call. */
CORO_INLINE coro *coro_block_take_at_hand(coro_thread *here, coro_bounds *bounds) {
    unsigned size_class = coro_size_class(bounds->size);
    coro_stack_cache *cache = size_class == CORO_DEFAULT_CLASS
                                  ? &here->default_stacks
                                  : here->enrolment->caches.of_class[size_class];
    return coro_block_on(coro_cache_take(cache), bounds);
}

static inline coro *coro_block_take(coro_thread *here, coro_bounds *bounds) {
    coro *c = coro_block_take_at_hand(here, bounds);
    return c ? c : coro_block_on(coro_stack_take_uncached(coro_size_class(bounds->size)), bounds);
}

CORO_INLINE void coro_block_give(coro *c) {
    coro_stack *stack = (coro_stack *)((char *)c + CORO_BLOCK_SIZE);
    coro_thread *here = coro_here();
    bool is_cached =
        CORO_LIKELY(stack->size_class == CORO_DEFAULT_CLASS)
            ? coro_cache_give(&here->default_stacks, stack)
            : here->enrolment &&
                  coro_cache_give(here->enrolment->caches.of_class[stack->size_class], stack);
    if (CORO_UNLIKELY(!is_cached))
        coro_stack_give_uncached(stack);
}

#else

static inline coro *coro_block_take(coro_thread *here, coro_bounds *bounds) {
    (void)here, (void)bounds;
    /* A context may ask for more alignment than malloc gives. */
    bool is_strict = _Alignof(coro) > _Alignof(max_align_t);
    return coro_heap_count_in(is_strict ? aligned_alloc(_Alignof(coro), sizeof(coro))
                                        : malloc(sizeof(coro)),
                              sizeof(coro));
}

CORO_INLINE coro *coro_block_take_at_hand(coro_thread *here, coro_bounds *bounds) {
    return coro_block_take(here, bounds);
}

CORO_INLINE void coro_block_give(coro *c) {
    coro_heap_give(c, sizeof *c);
}

#endif
#endif
