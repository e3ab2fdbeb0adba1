/* Which cache lines coro_prefetch asks for. They follow from the handle's value alone: reading the
   control block would wait for the very miss that is to be hidden, and could race with a thread
   that runs or frees the coroutine. */
#ifndef CORO_BACKEND_PREFETCHES

CORO_INLINE void coro_context_prefetch(const coro_context *context) {
    enum {
        TOP_FRAMES = CORO_POOLS_STACKS ? 192 : 0, /* a pooled stack ends where the block starts */
        MOST_OF_BLOCK = 512,
        OF_BLOCK = sizeof(coro) < MOST_OF_BLOCK ? sizeof(coro) : (size_t)MOST_OF_BLOCK,
    };
    coro_prefetch_bytes((uintptr_t)context - TOP_FRAMES, (size_t)TOP_FRAMES + OF_BLOCK);
    if (sizeof(coro) > MOST_OF_BLOCK)
        coro_prefetch_bytes((uintptr_t)context + offsetof(coro, state), 1);
}

#endif
