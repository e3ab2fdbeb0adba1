/* Times are of the wall clock over all threads' units, so perfect scaling divides them. */
#include "threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

typedef struct {
    uintptr_t (*work)(void *arg);
    void *arg;
    void (*warm_up)(void);
    size_t threads, joined, ready, finished;
    uintptr_t answer;
} crew;

/* Spins, since waking a sleeping CPU takes as long as thousands of units. */
static void await_count(const size_t *counter, size_t count) {
    while (__atomic_load_n(counter, __ATOMIC_ACQUIRE) < count)
        sched_yield();
}

static void do_share(crew *c) {
    __atomic_add_fetch(&c->ready, 1, __ATOMIC_RELEASE);
    await_count(&c->ready, c->threads);
    __atomic_add_fetch(&c->answer, c->work(c->arg), __ATOMIC_RELAXED);
    __atomic_add_fetch(&c->finished, 1, __ATOMIC_RELEASE);
}

static void *crew_member(void *arg) {
    crew *c = arg;
    pin_to_cpu(__atomic_add_fetch(&c->joined, 1, __ATOMIC_RELAXED));
    c->warm_up();
    do_share(c);
    return NULL;
}

uintptr_t time_crew(const job *j, void (*warm_up)(void), uintptr_t (*work)(void *), void *arg) {
    crew c = {work, arg, warm_up, .threads = thread_count(j)};
    pthread_t *others = job_allocate(c.threads, sizeof *others);
    for (size_t i = 1; i < c.threads; i++) {
        job_check_room(i, c.threads);
        int error = pthread_create(&others[i], NULL, crew_member, &c);
        if (error)
            job_cannot_make(error);
    }
    warm_up();
    await_count(&c.ready, c.threads - 1);
    clock_start();
    do_share(&c);
    await_count(&c.finished, c.threads);
    clock_stop();
    for (size_t i = 1; i < c.threads; i++)
        pthread_join(others[i], NULL);
    free(others);
    return c.answer;
}

static bool offers(const workload_case *params) {
    return params->size < cpu_count();
}

static void prepare(job *j) {
    j->pass =
        thread_count(j) * (j->params->kind == PRIVATE ? TRIPS_PER_COROUTINE : TASKS_PER_THREAD);
    j->indivisible = true;
}

/* Every private coroutine yields 0, 1, 2 ...; every shared one returns how many turns it had. */
static uintptr_t expected(const job *j) {
    if (j->params->kind == SHARED)
        return j->count;
    return j->count / TRIPS_PER_COROUTINE * (TRIPS_PER_COROUTINE * (TRIPS_PER_COROUTINE - 1) / 2);
}

#define ON(threads, when)                                                                          \
    { "private-" #threads, threads, PRIVATE, when, .needs = CORO_THREADS }

WORKLOAD(.name = "threads",
         .about =
             "on each core used, or on so many: each thread's own coroutines, and migrating ones "
             "from one queue",
         .unit = "round trip", .order = 150, .offers = offers, .prepare = prepare,
         .expected = expected,
         CASES(ON(1, CASE_DEFAULT), ON(2, 0), ON(4, 0), ON(8, 0), ON(16, 0), ON(32, 0), ON(64, 0),
               {"private", 0, PRIVATE, CASE_DEFAULT, .needs = CORO_THREADS},
               {"shared", 0, SHARED, CASE_DEFAULT, CORO_THREADS | CORO_MIGRATES,
                .expresses = "move between threads"}));
