#include "coro.h"

#include <errno.h>
#include <pth.h>

static void entry(void *context) {
    coro_context_main(context);
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    *context = (coro_context){0};
    if (pth_uctx_create(&context->own) && pth_uctx_create(&context->resumer) &&
        pth_uctx_make(context->own, stack.low, stack.size, NULL, entry, context, NULL))
        return 0;
    int error = errno;
    coro_context_destroy(context);
    return error;
}

void coro_context_resume(coro_context *context) {
    pth_uctx_switch(context->resumer, context->own);
}

void coro_context_suspend(coro_context *context) {
    pth_uctx_switch(context->own, context->resumer);
}

void coro_context_destroy(coro_context *context) {
    pth_uctx_destroy(context->own);
    pth_uctx_destroy(context->resumer);
}
