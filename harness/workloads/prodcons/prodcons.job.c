#include "prodcons.h"

static void prepare(job *j) {
    channel *shared = job_allocate(1, sizeof *shared);
    shared->work = j->params->size;
    shared->batch = (size_t)j->params->kind;
    j->input = shared;
    j->pass = shared->batch;
    j->indivisible = true;
}

/* An item's steps add up to one multiplication and one addition. */
static uintptr_t expected(const job *j) {
    uint32_t of_zero = 0, of_one = 1, state = 0;
    for (size_t step = 0; step < j->params->size; step++) {
        of_zero = next_random(of_zero);
        of_one = next_random(of_one);
    }
    uintptr_t answer = 0;
    for (size_t i = 0; i < j->count; i++) {
        state = (state + 1) * (of_one - of_zero) + of_zero;
        answer = fold(answer, state);
    }
    return answer;
}

#define WORK(steps, when)                                                                          \
    { "work-" #steps, steps, 1, .flags = CASE_SWEEP | (when) }
#define BATCH(items, when)                                                                         \
    { "batch-" #items, 0, items, .flags = (when) }

WORKLOAD(.name = "prodcons",
         .about = "producer and consumer, by multiply-adds per item and by items per hand-over",
         .unit = "item", .order = 20, .prepare = prepare, .expected = expected,
         CASES(WORK(0, CASE_DEFAULT), WORK(8, 0), WORK(32, CASE_DEFAULT), WORK(128, CASE_DEFAULT),
               WORK(512, CASE_DEFAULT), WORK(2048, 0), WORK(8192, CASE_DEFAULT), BATCH(4, 0),
               BATCH(16, CASE_DEFAULT), BATCH(256, 0)));
