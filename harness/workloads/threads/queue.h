/* A scheduler's one queue, for coroutines of any kind. */
#ifndef SCHEDULER_QUEUE_H
#define SCHEDULER_QUEUE_H

#include <pthread.h>

typedef struct task {
    void *coroutine;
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
static inline task *scheduler_exchange(scheduler *s, task *unfinished,
                                       void (*prefetch)(const void *)) {
    pthread_mutex_lock(&s->lock);
    if (unfinished)
        scheduler_add(s, unfinished);
    task *next = s->first;
    if (next)
        s->first = next->next;
    if (s->first) /* on its way while `next` has its turn */
        prefetch(s->first->coroutine);
    pthread_mutex_unlock(&s->lock);
    return next;
}

#endif
