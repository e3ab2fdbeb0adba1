/* Backends that call the body themselves, because a coroutine has no stack of its own. */
#define CORO_MUST_FINISH 0
#define CORO_FAMILY_FIELDS

#include "defaults.h"

static inline int coro_family_make(coro *c, coro_body *body, void *arg, coro_bounds stack) {
    return coro_context_make(&c->context, body, arg, stack.size);
}

static inline bool coro_family_has_started(const coro *c) {
    return coro_context_started(&c->context);
}

static inline bool coro_family_is_current(const coro *c) {
    return coro_context_is_current(&c->context);
}

#define coro_family_base(c) UINTPTR_MAX

#include "untracked.h"
