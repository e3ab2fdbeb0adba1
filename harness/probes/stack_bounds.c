#include "probe.h"

static void *look(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    uintptr_t here = coro_stack_pointer();
    if (probe_within(probe_thread_stack(), here))
        probe_pass("the stack pointer was within what pthread_getattr_np gave");
    probe_fail("the stack pointer was outside what pthread_getattr_np gave, %s coro_stack_bounds",
               probe_within(coro_stack_bounds(self), here) ? "but within" : "and not within");
    CORO_END(arg);
}

PROBE("stack-bounds", .group = "stacks", .checks = PROBE_LANGUAGE_HAZARD,
      .situation = PROBE_HOSTING, .symptom = "the C library reports the wrong stack bounds",
      .property = "The stack bounds that the C library reports contain the stack pointer.",
      .advice = "Give garbage collectors and recursion checks coro_stack_bounds() instead.") {
    PROBE_SET_UP(probe_within(probe_thread_stack(), coro_stack_pointer()));
    coro_resume(probe_new(look, NULL), NULL);
}
