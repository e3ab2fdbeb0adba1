/* A task is a coroutine. */
#include "contender.h"
#include "scheduler.h"

#include <alloca.h>
#include <errno.h>

static void *body(coro *self, void *own) {
    model_task *t = own;
    CORO_BEGIN(self, my, void *live;);
    my->live = CORO_HAS(CORO_STACK) ? alloca(t->live_bytes + 1) : model_on_heap(t->live_bytes);
    model_fill(t, my->live);
    for (;;) {
        CORO_YIELD(self, NULL);
        model_turn(t, my->live);
    }
    CORO_END(NULL);
}

CORO_INLINE void resume(model_task *t) {
    coro_resume(t->handle, NULL);
}

CORO_INLINE void prefetch(void *handle) {
    coro_prefetch(handle);
}

static void make_task(model_task *t) {
    coro_options options = {.stack_size = model_load.stack_size, .migrates = model_load.migrates};
    t->handle = coro_new(body, t, &options);
    if (!t->handle && coro_errno == ENOTSUP)
        job_skip("cannot give a task %zu KiB of stack", options.stack_size >> 10);
    if (!t->handle)
        job_cannot_make(coro_errno);
}

static void start(model_task *t) {
    resume(t);
}

static void serve(runner *r) {
    serve_turns(r, resume, prefetch);
}

static uintptr_t run(const job *j) {
    (void)j;
    return model_run((task_kind){make_task, start, serve});
}

CONTENDER(.workload = "model", .run = run);
