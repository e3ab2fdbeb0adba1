/* For the families in which coro_context_main calls the body. Once it has, `arg` is its stack
   pointer, unless it is the first frame on the stack. `body` is kept for debuggers. */
#include "defaults.h"

CORO_INLINE int coro_family_make(coro *c, coro_body *body, void *arg, coro_bounds stack) {
    c->started = c->unused = false;
    c->body = body;
    c->arg = arg;
    return coro_context_make(&c->context, stack);
}

static inline bool coro_family_has_started(const coro *c) {
    return __atomic_load_n(&c->started, __ATOMIC_RELAXED);
}

#ifdef CORO_BACKEND_JUMPS_TO_MAIN
#define CORO_JUMPS_TO_MAIN 1
#else
#define CORO_JUMPS_TO_MAIN 0
#endif

#define coro_family_base(c) (CORO_JUMPS_TO_MAIN ? UINTPTR_MAX : (uintptr_t)(c)->arg)
