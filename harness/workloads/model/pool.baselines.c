/* The ceiling: a turn is a call that runs to its end, so a task keeps no stack while it waits. */
#include "scheduler.h"

/* Stands for the thread's own stack, which every turn uses again. */
static __thread void *shared_frames;

static void start(model_task *t) {
    if (!shared_frames)
        shared_frames = model_on_heap(model_load.stack_size);
    t->handle = shared_frames; /* only so that a leak checker can reach it */
}

CORO_INLINE void call(model_task *t) {
    model_turn_afresh(t, shared_frames);
}

CORO_INLINE void prefetch_nothing(void *handle) {
    (void)handle;
}

static void serve(runner *r) {
    serve_turns(r, call, prefetch_nothing);
}

static uintptr_t run(const job *j) {
    (void)j;
    return model_run((task_kind){NULL, start, serve});
}

BASELINE(.workload = "model", .name = "thread-pool", .role = "call", .run = run,
         .about = "no coroutine: each turn is a call that runs to its end, on a pool of threads",
         .limits = "cannot wait in mid-task");
