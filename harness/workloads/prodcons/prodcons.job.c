#include "prodcons.h"

static void prepare(job *j) {
    size_t batch = j->params->kind == BY_BATCH ? j->params->size : 1;
    channel *shared = job_allocate(1, sizeof *shared + batch * sizeof *shared->items);
    shared->work = j->params->kind == BY_WORK ? j->params->size : 0;
    shared->batch = batch;
    j->input = shared;
    j->pass = shared->batch;
    j->indivisible = true;
}

/* An item's steps add up to one multiplication and one addition. */
static uintptr_t expected(const job *j) {
    uint32_t of_zero = 0, of_one = 1, state = 0;
    for (size_t step = 0; step < ((const channel *)j->input)->work; step++) {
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
    { "work-" #steps, steps, BY_WORK, .flags = CASE_SWEEP | (when) }
#define BATCH(items, when)                                                                         \
    { "batch-" #items, items, BY_BATCH, .flags = (when) }

WORKLOAD(.name = "prodcons",
         .about = "producer and consumer, by multiply-adds per item and by items per hand-over",
         .unit = "item", .order = 20, .prepare = prepare, .expected = expected,
         CASES(WORK(0, CASE_DEFAULT), WORK(8, 0), WORK(32, CASE_DEFAULT), WORK(128, CASE_DEFAULT),
               WORK(512, CASE_DEFAULT), WORK(2048, 0), WORK(8192, CASE_DEFAULT), BATCH(4, 0),
               BATCH(16, CASE_DEFAULT), BATCH(256, 0),
               {"work-N", .kind = BY_WORK, .flags = CASE_SWEEP, .most = 1000000},
               {"batch-N", .kind = BY_BATCH, .least = 1, .most = 1000000}));
