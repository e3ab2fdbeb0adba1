#include "pipeline.h"
#include "contender.h"

/* Asymmetric: each filter resumes the one before it. */

static void *pull_and_filter(coro *self, void *upstream) {
    CORO_BEGIN(self, my);
    CORO_YIELD(self, NULL);
    for (;;)
        CORO_YIELD(self, (void *)filtered(next_number(upstream)));
    CORO_END(NULL);
}

static uintptr_t by_pulling(const job *j) {
    size_t filters = j->params->size;
    coro *stages[MOST_FILTERS + 1] = {make(count_up, NULL, NULL)};
    for (size_t i = 1; i <= filters; i++) {
        job_check_room(i, filters + 1);
        stages[i] = make(pull_and_filter, stages[i - 1], NULL);
        coro_resume(stages[i], NULL);
    }
    uintptr_t answer = time_numbers(stages[filters], j->count / j->pass);
    for (size_t i = 0; i <= filters; i++)
        coro_free(stages[i]);
    return answer;
}

/* Symmetric: each filter transfers to the next, and the last back to the source. */

typedef struct {
    coro *stages[MOST_FILTERS + 1]; /* the filters, then the source */
    size_t items;
    bool has_bypass;
} route;

static void *filter_and_hand_on(coro *self, void *next_stage) {
    CORO_BEGIN(self, my);
    CORO_YIELD(self, NULL);
    for (;;)
        CORO_TRANSFER(self, *(coro **)next_stage, (void *)filtered((uintptr_t)CORO_RECEIVED));
    CORO_END(NULL);
}

static void *send_round(coro *self, void *arg) {
    const route *r = arg;
    CORO_BEGIN(self, my, uintptr_t item, answer;);
    for (my->item = my->answer = 0; my->item < r->items; my->item++) {
        CORO_TRANSFER(self, r->stages[r->has_bypass && bypasses(my->item)], (void *)my->item);
        my->answer = fold(my->answer, (uintptr_t)CORO_RECEIVED);
    }
    CORO_END((void *)my->answer);
}

static uintptr_t by_transferring(const job *j) {
    size_t filters = j->params->size;
    route r = {.items = j->count / j->pass, .has_bypass = j->params->kind == BYPASSED};
    for (size_t i = 0; i < filters; i++) {
        job_check_room(i, filters + 1);
        r.stages[i] = make(filter_and_hand_on, &r.stages[i + 1], NULL);
        coro_resume(r.stages[i], NULL);
    }
    r.stages[filters] = make(send_round, &r, NULL);
    clock_start();
    uintptr_t answer = next_number(r.stages[filters]);
    clock_stop();
    for (size_t i = 0; i <= filters; i++)
        coro_free(r.stages[i]);
    return answer;
}

static uintptr_t run(const job *j) {
    return j->params->kind == PULLED ? by_pulling(j) : by_transferring(j);
}

CONTENDER(.workload = "pipeline", .run = run);
