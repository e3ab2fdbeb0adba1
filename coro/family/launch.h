/* For the families in which coro_context_main calls the body. `body` is NULL once it has. */
#include "defaults.h"

static inline int coro_family_make(coro *c, coro_body *body, void *arg, coro_bounds stack) {
    c->body = body;
    c->arg = arg;
    return coro_context_make(&c->context, stack);
}

static inline bool coro_family_has_started(const coro *c) {
    return !__atomic_load_n(&c->body, __ATOMIC_RELAXED);
}
