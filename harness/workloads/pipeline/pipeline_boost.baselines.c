#include "boost_raw/boost_raw.h"
#include "pipeline.h"

#ifdef HAVE_BOOST
static void count_up(fcontext_transfer consumer) {
    jump_with(&consumer.from, 0);
    for (uintptr_t number = 0;; number++)
        jump_with(&consumer.from, number);
}

static void pull_and_filter(fcontext_transfer first) {
    fcontext downstream = first.from, upstream = first.data;
    jump_with(&downstream, 0);
    for (;;)
        jump_with(&downstream, filtered(jump_with(&upstream, 0)));
}

static uintptr_t by_pulling(const job *j, task *stages) {
    size_t filters = j->params->size;
    stages[filters] = start_body(count_up, NULL);
    for (size_t i = filters; i > 0; i--)
        stages[i - 1] = start_body(pull_and_filter, stages[i].context);
    return time_jumps(stages[0].context, j->count / j->pass);
}

/* A jump tells the stage that wakes the new handle of the one that left, but not which that was. */
static task *sender;

CORO_INLINE uintptr_t hand_on(task *own, const task *next, uintptr_t item) {
    sender = own;
    fcontext_transfer arrival = jump_fcontext(next->context, (void *)item);
    sender->context = arrival.from;
    return (uintptr_t)arrival.data;
}

static void filter_and_hand_on(fcontext_transfer first) {
    task *own = first.data, maker = {.context = first.from};
    for (uintptr_t item = hand_on(own, &maker, 0);;)
        item = hand_on(own, own + 1, filtered(item));
}

/* The source needs no stack of its own: it is the last stage, and runs on the thread's. */
static uintptr_t by_transferring(const job *j, task *stages) {
    task *source = &stages[j->params->size];
    bool has_bypass = j->params->kind == BYPASSED;
    for (task *stage = stages; stage < source; stage++)
        *stage = start_body(filter_and_hand_on, stage);
    uintptr_t answer = 0;
    clock_start();
    for (uintptr_t item = 0, items = j->count / j->pass; item < items; item++)
        answer = fold(answer, hand_on(source, &stages[has_bypass && bypasses(item)], item));
    clock_stop();
    return answer;
}

static uintptr_t run(const job *j) {
    static task stages[MOST_FILTERS + 1];
    uintptr_t answer = (j->params->kind == PULLED ? by_pulling : by_transferring)(j, stages);
    for (size_t i = 0; i <= j->params->size && stages[i].stack; i++)
        free_task(stages[i]);
    return answer;
}
#endif

BOOST_RAW(.workload = "pipeline", BOOST_RUN(run));
