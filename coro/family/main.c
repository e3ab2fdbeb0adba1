/* The start and the end of a body, in each family. */
#include "../coro.h"
#include "../stack/used.h"

#include <setjmp.h>

/* Makes the calling frame the handler of last resort for coro_free's unwinding, at no cost. Under
   these flags the compiler may have given the frame a personality routine of its own. */
#if defined __EXCEPTIONS || defined CORO_SANITIZED
#define CATCH_ABANDONING() ((void)0)
#else
#define CATCH_ABANDONING()                                                                         \
    __asm__ volatile(CORO_CFI(".cfi_personality 0x1b, coro_catch_abandoning"))
#endif

#ifndef CORO_BACKEND_RUNS_BODY
CORO_INLINE void *run_body(coro *self) {
    CATCH_ABANDONING();
    coro_body *body = self->body;
    void *arg = self->arg;
    __atomic_store_n(&self->started, true, __ATOMIC_RELAXED);
    if (!CORO_JUMPS_TO_MAIN)
        self->arg = (void *)coro_stack_pointer();
    CORO_FIBER(entered, self);
    coro_family_woken(self);
    bool is_freed = CORO_MUST_FINISH && coro_state_of(self) == CORO_STATE_ABANDONED;
    void *result = is_freed ? NULL : body(self, arg);
    coro_context_returned(&self->context);
    return result;
}
#endif

#if CORO_MUST_FINISH

void coro_family_quit(coro *self) {
    coro_context_returned(&self->context);
    self->value = NULL;
    _longjmp(*(jmp_buf *)self->after_body, 1);
}

/* If a coroutine's own thread just ended, its resumer would wait for ever. POSIX leaves a jump out
   of this handler undefined; glibc and musl let the thread go on to return. */
static void on_thread_exit(void *self) {
    coro_family_quit(self);
}

void coro_context_main(coro_context *context) {
    coro *self = coro_of(context);
    jmp_buf after_body;
    self->after_body = &after_body;
    if (CORO_HAS(CORO_KERNEL_THREAD)) {
        coro_measure_thread_from_here(self);
        pthread_cleanup_push(on_thread_exit, self);
        if (!_setjmp(after_body))
            self->value = run_body(self);
        pthread_cleanup_pop(false);
        coro_measure_thread_at_end(self);
        coro_wipe_dead_frames(coro_bounds_of(self).low); /* the C library reuses the stack */
    } else if (!_setjmp(after_body)) {
        self->value = run_body(self);
    }
    CORO_FIBER(leaving, self);
}

#else

CORO_INLINE void leave_for_good(coro *self, void *result) {
#ifdef CORO_BACKEND_OWN_IDENTITY
    coro_context_finish(&self->context);
#endif
    CORO_FIBER(leaving, self);
#ifdef CORO_BACKEND_QUITS
    coro_context_quit(&self->context, result);
#else
    if (CORO_HAS(CORO_STACK))
        coro_context_leave(&self->context, result);
    coro_fatal("the backend ran a coroutine that had finished");
#endif
}

void coro_family_quit(coro *self) {
    coro_context_returned(&self->context);
    leave_for_good(self, NULL);
    __builtin_unreachable();
}

#ifndef CORO_BACKEND_RUNS_BODY
/* The last switch is made from this frame, so that every call on the stack has had its return and
   the CPU goes on predicting the resumer's. Debuggers look for it by name. */
__attribute__((noinline)) void coro_context_main(coro_context *context) {
    if (CORO_JUMPS_TO_MAIN)
        CORO_OUTERMOST_FRAME();
    coro *self = coro_of(context);
    leave_for_good(self, run_body(self));
}
#endif
#endif
