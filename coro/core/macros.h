/* One source for backends with and without stacks. Included by coro.h.

       static void *count(coro *self, void *arg) {
           CORO_BEGIN(self, my, intptr_t i;);
           for (my->i = 0; my->i < (intptr_t)arg; my->i++)
               CORO_YIELD(self, (void *)my->i);
           CORO_END(NULL);
       }

   What must outlive a yield, a call or a transfer is a member of the frame, and starts undefined.
   CORO_RECEIVED is the result of the last of those three. */
#ifndef CORO_MACROS_H
#define CORO_MACROS_H

#define CORO_RECEIVED coro_received

#if CORO_HAS(CORO_STACK)

/* The frame is a local whose address goes nowhere, so its members end up in registers. */
#define CORO_BEGIN(self, frame, ...)                                                               \
    struct {                                                                                       \
        __VA_ARGS__ char coro_never_empty;                                                         \
    } coro_locals, *const frame __attribute__((unused)) = &coro_locals;                            \
    void *coro_received __attribute__((unused)) = NULL;                                            \
    (void)(self)
#define CORO_YIELD(self, value) ((void)(coro_received = coro_yield(self, value)))
#define CORO_TRANSFER(self, to, value) ((void)(coro_received = coro_transfer(self, to, value)))
#define CORO_CALL(self, body, arg) ((void)(coro_received = (body)(self, arg)))
#define CORO_END(result) return (result)

typedef struct {
    struct coro_cleanup *entry;
    bool entered;
} coro_loop;

static inline void coro_loop_leave(coro_loop *loop) {
    coro_loop_end(loop->entry);
}

/* CORO_FOR_EACH for a body that yields inside the loop: `source` is also freed if `self` is freed
   half-way. `item` (void *) and `handle` (coro *) are variables of the body, or of its frame. */
#define CORO_FOR_EACH_IN(self, item, handle, source)                                               \
    CORO_LOOP_NUMBERED(self, item, handle, source, __COUNTER__)
#define CORO_LOOP_NUMBERED(self, item, handle, source, n) CORO_LOOP(self, item, handle, source, n)
#define CORO_LOOP(owner, item, handle, made, n)                                                    \
    for (coro_loop coro_loop_##n __attribute__((cleanup(                                           \
             coro_loop_leave))) = {coro_loop_begin(owner, (handle) = (made), NULL), false};        \
         !coro_loop_##n.entered; coro_loop_##n.entered = true)                                     \
        while (coro_next(handle, &(item)))

#else
#include "../backend/stackless.h"
#endif

#endif
