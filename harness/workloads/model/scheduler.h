/* The model's work-stealing scheduler. Each thread runs the ready turns of its own queue, oldest
   first. With none ready it polls, and if tasks migrate it takes a turn from another's queue.

   Only the loop that resumes is here. It is inlined, so that no strategy's switch is behind a call
   that its own users would not make. */
#ifndef MODEL_SCHEDULER_H
#define MODEL_SCHEDULER_H

#include "load.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One thread, during one phase. */
typedef struct {
    size_t number;
    phase doing;
    queue *own;
    int64_t now; /* when it last looked at the clock */
    size_t stolen;
} runner;

/* Each is called on the task's own thread. One of the first two sets its handle. */
typedef struct {
    void (*make)(model_task *t);  /* optional: gets it a stack. No two threads do this at once */
    void (*start)(model_task *t); /* runs it to its first wait */
    void (*serve)(runner *r);     /* until the phase has no more turns for this thread */
} task_kind;

/* Makes the tasks, runs every phase and returns the answer. The clock times the full load.
   The tasks are left for the end of the process, which frees them fastest. */
uintptr_t model_run(task_kind kind);

/* Polls until a turn is ready for this thread. NULL if there will be none. */
arrival *model_await(runner *r);

/* `shared` says whether other threads may be taking from the queue. */
static inline arrival *take_ready(queue *from, int64_t now, bool shared) {
    arrival *first = __atomic_load_n(&from->next, __ATOMIC_RELAXED);
    while (first->due <= now) {
        if (!shared)
            return from->next++;
        if (__atomic_compare_exchange_n(&from->next, &first, first + 1, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return first;
    }
    return NULL;
}

CORO_INLINE void serve_turns(runner *r, void (*resume)(model_task *t),
                             void (*prefetch)(void *handle)) {
    enum { AHEAD = 4 };
    const bool migrates = model_load.migrates;
    const arrival *hinted = r->own->first;
    for (arrival *a; (a = take_ready(r->own, r->now, migrates)) || (a = model_await(r));) {
        /* Only what is ready: a real scheduler does not know who will wake next. */
        const arrival *next = __atomic_load_n(&r->own->next, __ATOMIC_RELAXED);
        for (hinted = hinted > next ? hinted : next; hinted - next < AHEAD && hinted->due <= r->now;
             hinted++) {
            __builtin_prefetch(hinted->owner, 1);
            prefetch(hinted->handle);
        }
        /* If the task is running elsewhere, that thread gives it this turn next. */
        model_task *t = a->owner;
        if (migrates && __atomic_fetch_add(&t->owed, 1, __ATOMIC_ACQUIRE))
            continue;
        do
            resume(t);
        while (migrates && __atomic_sub_fetch(&t->owed, 1, __ATOMIC_ACQ_REL));
    }
}

#ifdef __cplusplus
}
#endif

#endif
