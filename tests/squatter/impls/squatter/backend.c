#include "coro.h"

static __thread coro_context *starting;

static void start(void) {
    coro_context_main(starting);
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    context->own = (ucontext_t *)(void *)stack.low;
    getcontext(context->own);
    context->own->uc_stack =
        (stack_t){.ss_sp = stack.low + SQUATTERS_SHARE, .ss_size = stack.size - SQUATTERS_SHARE};
    context->own->uc_link = NULL;
    makecontext(context->own, start, 0);
    return 0;
}

void coro_context_resume(coro_context *context) {
    ucontext_t resumer;
    starting = context;
    context->resumer = &resumer;
    swapcontext(&resumer, context->own);
}

void coro_context_suspend(coro_context *context) {
    swapcontext(context->own, context->resumer);
}

void coro_context_destroy(coro_context *context) {
    (void)context;
}
