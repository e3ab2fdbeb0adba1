/* Times are of the wall clock over all threads' units, so perfect scaling divides them. */
#include "threads.h"
#include "contender.h"
#include "scheduler.h"

#include <sched.h>
#include <stdlib.h>

typedef struct {
    uintptr_t (*work)(void *arg);
    void *arg;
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

/* A thread's first coroutine sets the thread up, which is not to be timed. */
static void warm_up(void) {
    coro *first = make(count_up, NULL, NULL);
    coro_resume(first, NULL);
    coro_free(first);
}

static void *crew_member(void *arg) {
    crew *c = arg;
    pin_to_cpu(__atomic_add_fetch(&c->joined, 1, __ATOMIC_RELAXED));
    warm_up();
    do_share(c);
    return NULL;
}

static uintptr_t time_crew(crew c) {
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

/* Makes and frees as well as switches, since a shared pool is where scaling would be lost. */
static uintptr_t use_own_coroutines(void *count) {
    uintptr_t sum = 0;
    for (size_t left = (size_t)count; left; left--) {
        coro *numbers = make(count_up, NULL, NULL);
        for (int trip = 0; trip < TRIPS_PER_COROUTINE; trip++)
            sum += next_number(numbers);
        coro_free(numbers);
    }
    return sum;
}

static void *take_turns(coro *self, void *wanted) {
    CORO_BEGIN(self, my, uintptr_t turns;);
    CORO_YIELD(self, NULL);
    for (my->turns = 1; my->turns < (uintptr_t)wanted; my->turns++)
        CORO_YIELD(self, NULL);
    CORO_END((void *)my->turns);
}

static uintptr_t run_scheduler(void *shared) {
    scheduler_run(shared);
    return 0;
}

static uintptr_t share_coroutines(const job *j) {
    scheduler shared = SCHEDULER_INITIALIZER;
    task *tasks = job_allocate(j->pass, sizeof *tasks);
    unpin(); /* a coroutine that is a thread must be able to follow its resumer */
    for (size_t i = 0; i < j->pass; i++) {
        job_check_room(i, j->pass);
        tasks[i].coroutine =
            make(take_turns, (void *)(j->count / j->pass), &(coro_options){.migrates = true});
        coro_resume(tasks[i].coroutine, NULL);
        scheduler_add(&shared, &tasks[i]);
    }
    pin_to_cpu(0);
    uintptr_t turns = time_crew((crew){run_scheduler, &shared, .threads = thread_count(j)});
    for (size_t i = 0; i < j->pass; i++) {
        turns += (uintptr_t)tasks[i].result;
        coro_free(tasks[i].coroutine);
    }
    free(tasks);
    return turns;
}

static uintptr_t run(const job *j) {
    if (j->params->kind == SHARED)
        return share_coroutines(j);
    return time_crew(
        (crew){use_own_coroutines, (void *)(j->count / j->pass), .threads = thread_count(j)});
}

CONTENDER(.workload = "threads", .run = run);
