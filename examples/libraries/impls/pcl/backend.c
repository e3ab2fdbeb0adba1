#include "coro.h"

#include <errno.h>
#include <pcl.h>

int coro_context_thread_start(void) {
    return co_thread_init() == 0 ? 0 : ENOMEM;
}

void coro_context_thread_end(void) {
    co_thread_cleanup();
}

static void entry(void *context) {
    coro_context_main(context);
}

/* PCL keeps its context at the low end of a stack, so on one of ours it would touch a second page.
 */
int coro_context_make(coro_context *context, coro_bounds stack) {
    context->own = co_create(entry, context, NULL, (int)stack.size);
    return context->own ? 0 : ENOMEM;
}

void coro_context_resume(coro_context *context) {
    context->resumer = co_current();
    co_call(context->own);
}

void coro_context_suspend(coro_context *context) {
    co_call(context->resumer);
}

void coro_context_destroy(coro_context *context) {
    co_delete(context->own);
}
