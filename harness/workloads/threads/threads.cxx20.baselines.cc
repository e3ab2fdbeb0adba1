#include "cxx20/rival.h"

#ifdef __cplusplus
extern "C" {
#include "threads.h"
}
#include "queue.h"

using cxx20::generator;

[[gnu::noinline]] static generator count_up() {
    for (uintptr_t number = 0;; number++)
        co_yield number;
}

static void warm_up() {
    count_up();
}

static uintptr_t use_own_coroutines(void *count) {
    uintptr_t sum = 0;
    for (size_t left = (size_t)count; left; left--) {
        generator numbers = count_up();
        sum += numbers.value();
        for (int trip = 1; trip < TRIPS_PER_COROUTINE; trip++)
            sum += numbers.next();
    }
    return sum;
}

static generator take_turns(size_t wanted) {
    uintptr_t turns = 0;
    for (; turns < wanted; turns++)
        co_yield 0;
    co_return turns;
}

static uintptr_t run_scheduler(void *shared) {
    for (task *t = nullptr;
         (t = scheduler_exchange((scheduler *)shared, t, generator::prefetch));) {
        generator::resume(t->coroutine);
        if (generator::done(t->coroutine))
            t = nullptr;
    }
    return 0;
}

static uintptr_t share_coroutines(const job *j) {
    scheduler shared = SCHEDULER_INITIALIZER;
    task *tasks = (task *)job_allocate(j->pass, sizeof *tasks);
    for (size_t i = 0; i < j->pass; i++) {
        tasks[i].coroutine = take_turns(j->count / j->pass).release();
        scheduler_add(&shared, &tasks[i]);
    }
    uintptr_t turns = time_crew(j, warm_up, run_scheduler, &shared);
    for (size_t i = 0; i < j->pass; i++)
        turns += generator::adopt(tasks[i].coroutine).value();
    free(tasks);
    return turns;
}

static uintptr_t run(const job *j) {
    if (j->params->kind == SHARED)
        return share_coroutines(j);
    return time_crew(j, warm_up, use_own_coroutines, (void *)(j->count / j->pass));
}
#endif

CXX20_BASELINE(.workload = "threads", CXX20_RUN(run));
