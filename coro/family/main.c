/* coro_context_main: the first function on a coroutine's stack. */
#include "../coro.h"

#include <setjmp.h>

#ifndef CORO_BACKEND_RUNS_BODY

CORO_INLINE void *run_body(coro *self) {
    coro_body *body = self->body;
    __atomic_store_n(&self->body, NULL, __ATOMIC_RELAXED);
    CORO_FIBER(entered, self);
    coro_family_woken(self);
    void *result = body(self, self->arg);
    coro_context_returned(&self->context);
    return result;
}

#if CORO_MUST_FINISH

void coro_context_main(coro_context *context) {
    coro *self = coro_of(context);
    jmp_buf after_body;
    self->after_body = &after_body;
    if (!_setjmp(after_body))
        self->value = run_body(self);
    CORO_FIBER(leaving, self);
}

void coro_abandon(coro *self) {
    _longjmp(*(jmp_buf *)self->after_body, 1);
}

#else

/* The last switch is made from this frame, so that every call on the stack has had its return and
   the CPU goes on predicting the resumer's. */
void coro_context_main(coro_context *context) {
#ifdef CORO_BACKEND_JUMPS_TO_MAIN
    CORO_OUTERMOST_FRAME();
#endif
    coro *self = coro_of(context);
    coro_switch_out(self, run_body(self));
    coro_fatal("the backend ran a coroutine that had finished");
}

#endif
#endif
