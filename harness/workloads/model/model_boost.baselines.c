/* A task is a context of Boost's, on a stack of its own. */
#include "boost_raw/boost_raw.h"
#include "scheduler.h"

#ifdef HAVE_BOOST
#include <alloca.h>

static void body(fcontext_transfer first) {
    model_task *t = first.data;
    void *live = alloca(t->live_bytes + 1);
    model_fill(t, live);
    for (fcontext resumer = first.from;;) {
        jump_with(&resumer, 0);
        model_turn(t, live);
    }
}

static void make(model_task *t) {
    t->handle = make_fcontext(new_raw_stack(model_load.stack_size), model_load.stack_size, body);
}

static void start(model_task *t) {
    jump_with(&t->handle, (uintptr_t)t);
}

CORO_INLINE void resume(model_task *t) {
    jump_with(&t->handle, 0);
}

/* A task always waits at the same depth, so the handle that it had at first stays a good hint. */
CORO_INLINE void prefetch(void *context) {
    coro_prefetch_bytes((uintptr_t)context, 128);
}

static void serve(runner *r) {
    serve_turns(r, resume, prefetch);
}

static uintptr_t run(const job *j) {
    (void)j;
    return model_run((task_kind){make, start, serve});
}
#endif

BOOST_RAW(.workload = "model", BOOST_RUN(run));
