/* A small scheduler: any number of threads take migrating coroutines from one queue. A coroutine
   gives up its turn by yielding, and may wake on another thread. */
#ifndef SCHEDULER_H
#define SCHEDULER_H

#include <coro.h>

#include <pthread.h>

typedef struct task {
    coro *coroutine; /* made with `migrates` */
    void *result;
    struct task *next;
} task;

typedef struct {
    pthread_mutex_t lock;
    task *first, *last;
} scheduler;

#define SCHEDULER_INITIALIZER                                                                      \
    { PTHREAD_MUTEX_INITIALIZER, NULL, NULL }

/* With the lock held, or before any thread runs the scheduler. */
static inline void scheduler_add(scheduler *s, task *t) {
    t->next = NULL;
    *(s->first ? &s->last->next : &s->first) = t;
    s->last = t;
}

/* Puts back the task that has had its turn, if any, and takes the next, under one lock. */
static inline task *scheduler_exchange(scheduler *s, task *unfinished) {
    pthread_mutex_lock(&s->lock);
    if (unfinished)
        scheduler_add(s, unfinished);
    task *next = s->first;
    if (next)
        s->first = next->next;
    if (s->first) /* on its way while `next` has its turn */
        coro_prefetch(s->first->coroutine);
    pthread_mutex_unlock(&s->lock);
    return next;
}

/* Each thread calls this. It returns when the tasks that are left each have another thread. A task
   goes back in the queue only after coro_resume has returned: that is when it may move. */
static inline void scheduler_run(scheduler *s) {
    for (task *t = NULL; (t = scheduler_exchange(s, t));) {
        coro_step step = coro_resume(t->coroutine, NULL);
        if (step.done) {
            t->result = step.value;
            t = NULL;
        }
    }
}

#endif
