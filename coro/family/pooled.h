/* Backends that switch between our pooled stacks. The control block lies just above its stack, so
   the stack pointer tells which coroutine is running, and a switch has nothing to record. */
#define CORO_MUST_FINISH 0
#define CORO_FAMILY_FIELDS                                                                         \
    coro_body *body;                                                                               \
    void *arg;

#include "launch.h"

CORO_INLINE bool coro_family_is_current(const coro *c) {
    return (uintptr_t)c - coro_stack_pointer_beside(&c->stack_size) <= c->stack_size;
}

#include "untracked.h"
