/* A switch into and out of a coroutine: the backend's, with the family's hooks around it. */
#ifndef CORO_SWITCH_H
#define CORO_SWITCH_H

#include "exceptions.h"

/* On the coroutine's side, after a yield or a transfer. */
CORO_INLINE void *coro_wake(coro *self, void *value) {
    CORO_FIBER(entered, self);
    coro_family_woken(self);
#if !defined CORO_BACKEND_REDIRECTS || !defined CORO_YIELDS_PLAINLY
    if (CORO_UNLIKELY(coro_state_of(self) == CORO_STATE_ABANDONED))
        coro_abandon(self, value);
#endif
    return value;
}

CORO_INLINE void *coro_switch_in(coro *c, void *value) {
    coro *token = coro_family_entering(c);
    CORO_FIBER(entering, c);
    value = coro_context_enter(&c->context, value);
    CORO_FIBER(left, c);
    coro_family_left(token);
    return value;
}

CORO_INLINE void *coro_switch_out(coro *self, void *value) {
    CORO_FIBER(leaving, self);
    return coro_wake(self, coro_context_leave(&self->context, value));
}

#endif
