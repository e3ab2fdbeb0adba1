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

/* job_check_room scales up what the first tasks took. So those are made one at a time, and after
   each thread's own first, which pays for setting that thread up. The rest are made side by side.
 */
static void make_tasks(crew *all, size_t number, void (*make)(model_task *t)) {
    enum { ONE_AT_A_TIME = 1000, BATCH = 16 };
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static size_t counted;
    model_task *t = first_task_of(number), *end = first_task_of(number + 1);
    make(t++);
    crew_meet(all, number, NULL);
    for (const model_task *checked = t; t < end;) {
        pthread_mutex_lock(&lock);
        for (; checked < end && checked - t < BATCH; checked++) {
            job_check_room(counted++, model_load.task_count - model_load.threads);
            if (counted < ONE_AT_A_TIME)
                make(t++);
        }
        pthread_mutex_unlock(&lock);
        while (t < checked)
            make(t++);
    }
    for (phase each = 0; each < PHASES; each++) {
        const queue *own = &model_load.queues[each][number];
        for (arrival *a = own->first; a < own->end; a++)
            a->handle = a->owner->handle;
    }
}

static void stop_clock_and_start_schedule(void) {
    enum { TO_GET_READY_NS = 2000000 };
    clock_stop();
    model_load.phase_start += model_now() + TO_GET_READY_NS;
}

static void take_part(crew *all, size_t number, void *arg) {
    static void (*const before[PHASES])(void) = {
        [FULL_LOAD] = clock_start, [PACED] = stop_clock_and_start_schedule};
    const task_kind *kind = arg;
    make_tasks(all, number, kind->make);
    runner r = {0};
    for (phase each = 0; each < PHASES; each++) {
        crew_meet(all, number, before[each]);
        r = (runner){number, each, &model_load.queues[each][number], .now = -1};
        kind->serve(&r);
    }
    __atomic_add_fetch(&stolen_while_paced, r.stolen, __ATOMIC_RELAXED);
    crew_meet(all, number, NULL); /* a thread that ends would disturb the others' last turns */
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
