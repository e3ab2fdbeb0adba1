/* The scheduler's threads: how they make the tasks, go through the phases and find turns. */
#include "scheduler.h"
#include "../../protocol/reply.h"
#include "crew.h"

#include <pthread.h>

/* Long enough for an idle owner to take it first, so that no task moves for nothing. */
enum { STEAL_AFTER_NS = 500 };

static size_t stolen_while_paced;

static bool is_drained(const queue *q) {
    return __atomic_load_n(&q->next, __ATOMIC_RELAXED) == q->end;
}

arrival *model_await(runner *r) {
    size_t threads = model_load.threads, victims = model_load.migrates ? threads - 1 : 0;
    for (bool more = true; more;) {
        r->now = model_now();
        arrival *found = take_ready(r->own, r->now, model_load.migrates);
        if (found)
            return found;
        more = !is_drained(r->own);
        for (size_t i = 1; i <= victims; i++) {
            queue *victim = &model_load.queues[r->doing][(r->number + i) % threads];
            if ((found = take_ready(victim, r->now - STEAL_AFTER_NS, true))) {
                r->stolen++;
                return found;
            }
            more = more || !is_drained(victim);
        }
    }
    return NULL;
}

/* The threads make their tasks in turn, since mapping stacks side by side is slower. They fill them
   side by side, but for the first few, from whose whole cost job_check_room judges the rest. */
static void make_tasks(size_t number, const task_kind *kind) {
    enum { FIRST_FEW = 1000 };
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static size_t made;
    model_task *unstarted = first_task_of(number), *end = first_task_of(number + 1);
    pthread_mutex_lock(&lock);
    for (model_task *t = unstarted; t < end; t++) {
        job_check_room(made, model_load.task_count);
        if (kind->make)
            kind->make(t);
        if (made++ < FIRST_FEW)
            kind->start(unstarted++);
    }
    pthread_mutex_unlock(&lock);
    while (unstarted < end)
        kind->start(unstarted++);
    for (phase each = 0; each < PHASES; each++) {
        const queue *own = &model_load.queues[each][number];
        for (arrival *a = own->first; a < own->end; a++)
            a->handle = a->owner->handle;
    }
}

static void start_schedule(void) {
    enum { TO_GET_READY_NS = 1000000 };
    model_load.phase_start += model_now() + TO_GET_READY_NS;
}

/* The full load comes last, so that weighing memory at clock_stop disturbs nothing. */
static void take_part(crew *all, size_t number, void *arg) {
    static void (*const before[PHASES])(void) = {
        [PACED] = start_schedule, [FULL_LOAD] = clock_start};
    const task_kind *kind = arg;
    crew_meet(all, number, NULL); /* or job_check_room would take the crew for tasks' threads */
    make_tasks(number, kind);
    for (phase each = 0; each < PHASES; each++) {
        runner r = {number, each, &model_load.queues[each][number], .now = -1};
        crew_meet(all, number, before[each]);
        kind->serve(&r);
        if (each == PACED)
            __atomic_add_fetch(&stolen_while_paced, r.stolen, __ATOMIC_RELAXED);
    }
    crew_meet(all, number, clock_stop);
}

uintptr_t model_run(task_kind kind) {
    if (model_load.threads > cpu_count())
        job_skip("needs more CPUs than this run may use");
    run_crew(model_load.threads, take_part, &kind);
    model_reply_waits();
    reply_number("stolen", stolen_while_paced);
    uintptr_t answer = 0;
    for (size_t i = 0; i < model_load.task_count; i++)
        answer = fold(answer, model_load.tasks[i].value);
    return answer;
}
