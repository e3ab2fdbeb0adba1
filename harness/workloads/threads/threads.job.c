/* Times are of the wall clock over all threads' units, so perfect scaling divides them. */
#include "threads.h"
#include "crew.h"

typedef struct {
    void (*warm_up)(void);
    uintptr_t (*work)(void *arg);
    void *arg;
    uintptr_t answer;
} shared_job;

static void do_share(crew *all, size_t number, void *arg) {
    shared_job *shared = arg;
    shared->warm_up();
    crew_meet(all, number, clock_start);
    __atomic_add_fetch(&shared->answer, shared->work(shared->arg), __ATOMIC_RELAXED);
    crew_meet(all, number, clock_stop);
}

uintptr_t time_crew(const job *j, void (*warm_up)(void), uintptr_t (*work)(void *), void *arg) {
    shared_job shared = {warm_up, work, arg, 0};
    run_crew(thread_count(j), do_share, &shared);
    return shared.answer;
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
