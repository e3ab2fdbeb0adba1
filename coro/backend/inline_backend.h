/* What the assembly backends on pooled stacks have in common. */
#ifndef CORO_INLINE_BACKEND_H
#define CORO_INLINE_BACKEND_H

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_SAME_THREAD | CORO_UNWINDS | CORO_FORKS)
#define CORO_BACKEND_INLINE
#define CORO_BACKEND_POOLED_STACK
#define CORO_BACKEND_PASSES_VALUES
#define CORO_BACKEND_TRANSFERS
#define CORO_BACKEND_JUMPS_TO_MAIN
#define CORO_BACKEND_PREFETCHES

/* Two cache lines of stack and two of the control block: the switch pushes nothing, so it needs
   less than the default. */
CORO_INLINE void coro_context_prefetch(const coro_context *context) {
    coro_prefetch_bytes((uintptr_t)context - 128, 128 + 64 + 1);
}

static inline void coro_context_destroy(coro_context *context) {
    (void)context;
}

#endif
