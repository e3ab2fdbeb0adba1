/* For an assembly backend whose two sides make the same switch. Before including this, it defines:

   - coro_context: the side that is not running, which is the coroutine or its resumer.
   - coro_context_make(context, stack).
   - coro_swap(context, value): exchanges the running side with that one.
   - coro_rotate(from, to, value): wakes what `to` holds, moves what `from` holds into `to`, and
     leaves the running side in `from`. With from == to it is a swap that any context may end. */
#ifndef CORO_INLINE_SWITCH_H
#define CORO_INLINE_SWITCH_H

#include "inline_backend.h"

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

#endif
