/* A task is a C++20 coroutine. With no stack, it keeps its live bytes on the heap. */
#include "cxx20/rival.h"
#include "scheduler.h"

#ifdef __cplusplus
using cxx20::generator;

static generator body(model_task *t) {
    void *live = model_on_heap(t->live_bytes);
    model_fill(t, live);
    for (;;) {
        co_yield 0;
        model_turn(t, live);
    }
}

static void start(model_task *t) {
    t->handle = body(t).release();
}

CORO_INLINE void resume(model_task *t) {
    generator::resume(t->handle);
}

CORO_INLINE void prefetch(void *handle) {
    generator::prefetch(handle);
}

static void serve(runner *r) {
    serve_turns(r, resume, prefetch);
}

static uintptr_t run(const job *) {
    return model_run({nullptr, start, serve});
}
#endif

CXX20_BASELINE(.workload = "model", CXX20_RUN(run));
