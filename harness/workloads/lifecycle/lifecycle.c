#include "contender.h"

typedef coro *task;

static void *yield_once(coro *self, void *place) {
    CORO_BEGIN(self, my);
    CORO_YIELD(self, place);
    CORO_END((char *)place + 1);
}

CORO_INLINE uintptr_t start_task(task *t, size_t place) {
    return next_number(*t = make(yield_once, (void *)place, NULL));
}

CORO_INLINE uintptr_t finish_task(task *t) {
    uintptr_t result = next_number(*t);
    coro_free(*t);
    return result;
}

#include "lifecycle.h"

CONTENDER(.workload = "lifecycle", .run = time_bursts);
