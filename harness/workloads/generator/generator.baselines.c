#include "generator.h"

typedef struct {
    enum { AT_START, AFTER_YIELD } state;
    uintptr_t bound;
    uint32_t random;
} machine;

static inline uintptr_t step(machine *m, uintptr_t sent) {
    if (m->state == AFTER_YIELD && sent)
        m->bound = sent;
    m->state = AFTER_YIELD;
    m->random = next_random(m->random);
    return below(m->bound, m->random);
}

static uintptr_t by_hand(const job *j) {
    machine m = {AT_START, FIRST_BOUND, 0};
    step(&m, 0);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        answer = fold(answer, step(&m, steering(left)));
    (void)OPAQUE(answer); /* or the loop could move past the clock */
    clock_stop();
    return answer;
}

BASELINE(.workload = "generator", .name = "state-machine", .limits = "you write each state by hand",
         .about = "no coroutine: a hand-written state machine, inlined", .run = by_hand);
