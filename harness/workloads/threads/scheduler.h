/* A small scheduler: any number of threads take coroutines from one queue. Each is made with
   `migrates`, gives up its turn by yielding, and may wake on another thread. */
#ifndef SCHEDULER_H
#define SCHEDULER_H

#include "queue.h"

#include <coro.h>

static inline void scheduler_prefetch(const void *coroutine) {
    coro_prefetch(coroutine);
}

/* Each thread calls this. It returns when the tasks that are left each have another thread. A task
   goes back in the queue only after coro_resume has returned: that is when it may move. */
static inline void scheduler_run(scheduler *s) {
    for (task *t = NULL; (t = scheduler_exchange(s, t, scheduler_prefetch));) {
        coro_step step = coro_resume(t->coroutine, NULL);
        if (step.done) {
            t->result = step.value;
            t = NULL;
        }
    }
}

#endif
