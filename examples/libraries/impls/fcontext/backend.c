#include "coro.h"
#include "fcontext.h"

static void entry(fcontext_transfer arrival) {
    coro_context *context = arrival.data;
    context->resumer = arrival.from;
    coro_context_main(context);
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    context->own = make_fcontext(stack.low + stack.size, stack.size, entry);
    return 0;
}

void coro_context_resume(coro_context *context) {
    context->own = jump_fcontext(context->own, context).from;
}

void coro_context_suspend(coro_context *context) {
    context->resumer = jump_fcontext(context->resumer, NULL).from;
}

void coro_context_destroy(coro_context *context) {
    (void)context;
}
