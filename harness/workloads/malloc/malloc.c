#include "contender.h"
#include "malloc_messages.h"

static void *produce(coro *self, void *bytes) {
    CORO_BEGIN(self, my, uintptr_t number;);
    CORO_YIELD(self, NULL);
    for (my->number = 0;; my->number++)
        CORO_YIELD(self, new_message((size_t)bytes, my->number));
    CORO_END(NULL);
}

static uintptr_t run(const job *j) {
    coro *producer = make(produce, (void *)j->params->size, NULL);
    coro_resume(producer, NULL);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        answer = consume_message(coro_resume(producer, NULL).value, answer);
    clock_stop();
    coro_free(producer);
    return answer;
}

CONTENDER(.workload = "malloc", .run = run);
