#include "prodcons.h"

static void consume(const channel *from, uintptr_t *answer) {
    *answer = consume_batch(from, *answer);
}

static uintptr_t by_calling(const job *j) {
    void (*consumer)(const channel *, uintptr_t *) = OPAQUE(&consume);
    channel *shared = j->input;
    uintptr_t answer = 0;
    uint32_t state = 0;
    clock_start();
    for (size_t left = j->count / j->pass; left; left--) {
        state = produce_batch(shared, state);
        consumer(shared, &answer);
    }
    clock_stop();
    return answer;
}

CALLBACK_BASELINE(.workload = "prodcons", .run = by_calling);
