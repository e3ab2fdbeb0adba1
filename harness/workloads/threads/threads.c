#include "threads.h"
#include "contender.h"
#include "scheduler.h"

#include <stdlib.h>

/* A thread's first coroutine sets the thread up, which is not to be timed. */
static void warm_up(void) {
    coro *first = make(count_up, NULL, NULL);
    coro_resume(first, NULL);
    coro_free(first);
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
    uintptr_t turns = time_crew(j, warm_up, run_scheduler, &shared);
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
    return time_crew(j, warm_up, use_own_coroutines, (void *)(j->count / j->pass));
}

CONTENDER(.workload = "threads", .run = run);
