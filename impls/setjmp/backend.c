/* The fortified longjmp aborts a jump to a lower address, as a jump to another stack often is. */
#undef _FORTIFY_SOURCE

#include "arch/call_on_stack.h"
#include "coro.h"

#ifdef CORO_SANITIZED
#include <dlfcn.h>
#include <gnu/lib-names.h>

/* The sanitizers replace _longjmp with one that takes every jump for frames being abandoned. */
static void (*jump)(jmp_buf to, int value);

__attribute__((constructor(101))) static void find_real_longjmp(void) {
    jump = (__typeof__(jump))dlsym(dlopen(LIBC_SO, RTLD_LAZY), "_longjmp");
}
#else
#define jump _longjmp
#endif

CORO_UNSANITIZED static void first_frame(void *context) {
    CORO_OUTERMOST_FRAME();
    coro_context_main(context);
    __builtin_trap(); /* not a tail call, which would drop this frame */
}

/* longjmp can only return to a stack, so the first visit sets the stack pointer. The alternative, a
   signal handled on the new stack, costs five system calls and a signal that the program may want.
   An alloca of the distance would be probed or filled under hardening flags. */
CORO_UNSANITIZED __attribute__((noinline)) static void start(coro_context *context) {
    char *top = context->top;
    context->top = NULL;
    coro_start_on_stack(top, first_frame, context);
}

CORO_UNSANITIZED static inline void switch_to(coro_context *context) {
    if (CORO_UNLIKELY(context->top))
        start(context);
    jump(context->own, 1);
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    context->top = stack.low + stack.size;
    return 0;
}

CORO_UNSANITIZED void coro_context_resume(coro_context *context) {
    jmp_buf resumer;
    context->resumer = &resumer;
    if (!_setjmp(resumer))
        switch_to(context);
}

CORO_UNSANITIZED void coro_context_suspend(coro_context *context) {
    if (!_setjmp(context->own))
        jump(*context->resumer, 1);
}

void coro_context_transfer(coro_context *from, coro_context *to) {
    to->resumer = from->resumer;
    if (!_setjmp(from->own))
        switch_to(to);
}

void coro_context_destroy(coro_context *context) {
    (void)context;
}
