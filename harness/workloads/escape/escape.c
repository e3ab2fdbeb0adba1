#include "contender.h"

#include <errno.h>

static void count_cleanup(void *cleanups) {
    ++*(uintptr_t *)cleanups;
}

static void *numbers_with_cleanup(coro *self, void *cleanups) {
    CORO_BEGIN(self, my, uintptr_t number;);
    if (!coro_defer(self, count_cleanup, cleanups))
        job_cannot_make(ENOMEM);
    for (my->number = 0;; my->number++)
        CORO_YIELD(self, (void *)my->number);
    CORO_END(NULL);
}

static uintptr_t run(const job *j) {
    uintptr_t answer = 0, cleanups = 0, last = j->params->size;
    clock_start();
    for (size_t left = j->count; left; left--) {
        CORO_FOR_EACH (item, make(numbers_with_cleanup, &cleanups, NULL)) {
            if ((uintptr_t)item == last)
                break;
            answer = fold(answer, (uintptr_t)item);
        }
        answer = fold(answer, cleanups);
    }
    clock_stop();
    return answer;
}

CONTENDER(.workload = "escape", .run = run);
