/* A thread for each task, which sleeps on a semaphore. The kernel chooses who runs, and where.

   No CPU is spare for a thread that hands out the arrivals. So, as in the scheduler, they are
   looked for after each turn, and polled for on a CPU that has nothing else to do. */
#include "scheduler.h"

#include <alloca.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <string.h>

/* For each CPU: enough to keep it busy, but few of its tasks. A thread whose next turn is ready
   takes it with no switch. */
static size_t ready_at_full_load(void) {
    enum { FEWEST = 2, MOST = 16, ONE_IN = 8 };
    size_t share = model_load.task_count / model_load.threads / ONE_IN;
    return share < FEWEST ? FEWEST : share > MOST ? MOST : share;
}

/* What the tasks of one queue share. */
typedef struct {
    runner *runner;
    size_t unfinished; /* turns of this phase */
    sem_t started, finished;
} __attribute__((aligned(128))) home;

typedef struct {
    sem_t ready;
    model_task *task;
    home *home;
} sleeper;

static cpu_set_t all_cpus;
static __thread home *own_home;

static void wait_for(sem_t *signal) {
    while (sem_wait(signal) != 0)
        continue;
}

static void wake_ready(const runner *r, size_t most) {
    int64_t now = r->doing == PACED ? model_now() : 0;
    for (arrival *a; most && (a = take_ready(r->own, now, true)); most--)
        sem_post(&((sleeper *)a->handle)->ready);
}

static void *body(void *own) {
    sleeper *self = own;
    home *h = self->home;
    void *live = alloca(self->task->live_bytes + 1);
    model_fill(self->task, live);
    if (sched_setaffinity(0, sizeof all_cpus, &all_cpus) != 0)
        job_fail("cannot let a thread use the run's CPUs: %s", strerror(errno));
    sem_post(&h->started);
    for (;;) {
        wait_for(&self->ready);
        model_turn(self->task, live);
        wake_ready(h->runner, h->runner->doing == PACED ? SIZE_MAX : 1);
        if (__atomic_sub_fetch(&h->unfinished, 1, __ATOMIC_ACQ_REL) == 0)
            sem_post(&h->finished);
    }
    return NULL;
}

static pthread_t spawn(void *(*function)(void *), void *arg) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    size_t least = (size_t)PTHREAD_STACK_MIN;
    pthread_attr_setstacksize(&attributes,
                              model_load.stack_size > least ? model_load.stack_size : least);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, function, arg);
    if (error)
        job_cannot_make(error);
    pthread_attr_destroy(&attributes);
    return thread;
}

static void make(model_task *t) {
    if (!own_home) {
        static __thread home made;
        own_home = &made;
        sem_init(&made.started, 0, 0);
        sem_init(&made.finished, 0, 0);
    }
    sleeper *s = t->handle = model_on_heap(sizeof *s);
    *s = (sleeper){.task = t, .home = own_home};
    sem_init(&s->ready, 0, 0);
    pthread_detach(spawn(body, s));
}

static void start(model_task *t) {
    (void)t;
    wait_for(&own_home->started);
}

/* At the lowest priority, so that a thread that wakes takes the CPU at once. */
static void *poll_arrivals(void *own) {
    const runner *r = own;
    int error = pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){0});
    if (error)
        job_skip("cannot poll at the lowest priority: %s", strerror(error));
    while (__atomic_load_n(&r->own->next, __ATOMIC_RELAXED) < r->own->end) {
        wake_ready(r, SIZE_MAX);
        sched_yield();
    }
    return NULL;
}

static void serve(runner *r) {
    if (r->own->first == r->own->end)
        return;
    own_home->runner = r;
    own_home->unfinished = (size_t)(r->own->end - r->own->first);
    if (r->doing == PACED)
        pthread_join(spawn(poll_arrivals, r), NULL);
    else
        wake_ready(r, ready_at_full_load());
    wait_for(&own_home->finished);
}

static uintptr_t run(const job *j) {
    (void)j;
    for (size_t i = 0; i < model_load.threads; i++) {
        cpu_set_t one;
        pin_to_cpu(i);
        if (sched_getaffinity(0, sizeof one, &one) != 0)
            job_fail("cannot tell which CPU this is: %s", strerror(errno));
        CPU_OR(&all_cpus, &all_cpus, &one);
    }
    pin_to_cpu(0);
    return model_run((task_kind){make, start, serve});
}

BASELINE(.workload = "model", .name = "thread-per-task", .role = "threads", .run = run,
         .capabilities = CORO_STACK | CORO_KERNEL_THREAD, .colour = "d1430f",
         .about = "no coroutine: a thread for each task, scheduled by the kernel");
