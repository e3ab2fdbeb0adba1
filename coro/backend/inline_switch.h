/* What the assembly backends have in common. Before including this, a backend defines:

   - coro_context: the side that is not running, which is the coroutine or its resumer.
   - coro_context_make(context, stack).
   - coro_swap(context, value): exchanges the running side with that one.
   - coro_rotate(from, to, value): wakes what `to` holds, moves what `from` holds into `to`, and
     leaves the running side in `from`. With from == to it is a swap that any context may end. */
#ifndef CORO_INLINE_SWITCH_H
#define CORO_INLINE_SWITCH_H

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_SAME_THREAD | CORO_UNWINDS | CORO_FORKS)
#define CORO_BACKEND_INLINE
#define CORO_BACKEND_POOLED_STACK
#define CORO_BACKEND_PASSES_VALUES
#define CORO_BACKEND_TRANSFERS
#define CORO_BACKEND_JUMPS_TO_MAIN
#define CORO_BACKEND_PREFETCHES

CORO_INLINE void *coro_context_enter(coro_context *context, void *value) {
    return coro_swap(context, value);
}

CORO_INLINE void *coro_context_leave(coro_context *context, void *value) {
    return coro_swap(context, value);
}

CORO_INLINE void *coro_context_enter_chain(coro_context *context, void *value, coro **last) {
    (void)last;
    return coro_rotate(context, context, value);
}

CORO_INLINE void *coro_context_hand_over(coro_context *from, coro_context *to, void *value) {
    return coro_rotate(from, to, value);
}

/* Two cache lines of stack and two of the control block: the switch pushes nothing, so it needs
   less than the default. */
CORO_INLINE void coro_context_prefetch(const coro_context *context) {
    coro_prefetch_bytes((uintptr_t)context - 128, 128 + 64 + 1);
}

static inline void coro_context_destroy(coro_context *context) {
    (void)context;
}

#endif
