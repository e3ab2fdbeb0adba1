#include "prodcons.h"
#include "contender.h"

static void *produce(coro *self, void *shared) {
    CORO_BEGIN(self, my, uint32_t state;);
    for (my->state = 0;;) {
        CORO_YIELD(self, shared);
        my->state = produce_batch(shared, my->state);
    }
    CORO_END(NULL);
}

static uintptr_t run(const job *j) {
    coro *producer = make(produce, j->input, NULL);
    coro_resume(producer, NULL);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / j->pass; left; left--)
        answer = consume_batch(coro_resume(producer, NULL).value, answer);
    clock_stop();
    coro_free(producer);
    return answer;
}

CONTENDER(.workload = "prodcons", .run = run);
