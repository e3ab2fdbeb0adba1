/* Two coroutines take turns, so that a shared stack must be copied. */
#include "contender.h"

/* Yields every other number. The step between them is kept at both ends of the live stack. */
#define BODY_WITH_BALLAST(bytes)                                                                   \
    static void *with_##bytes(coro *self, void *first) {                                           \
        CORO_BEGIN(self, my, uintptr_t number; volatile unsigned char ballast[(bytes) + 1];);      \
        my->ballast[0] = my->ballast[bytes] = 1;                                                   \
        CORO_YIELD(self, NULL);                                                                    \
        for (my->number = (uintptr_t)first;; my->number += my->ballast[0] + my->ballast[bytes])    \
            CORO_YIELD(self, (void *)my->number);                                                  \
        CORO_END(NULL);                                                                            \
    }

BODY_WITH_BALLAST(0)
BODY_WITH_BALLAST(256)
BODY_WITH_BALLAST(1024)
BODY_WITH_BALLAST(4096)
BODY_WITH_BALLAST(16384)

static coro_body *const bodies[] = {with_0, with_256, with_1024, with_4096, with_16384};

static uintptr_t run(const job *j) {
    coro *even = make(bodies[j->params->kind], (void *)0, NULL);
    coro *odd = make(bodies[j->params->kind], (void *)1, NULL);
    coro_resume(even, NULL);
    coro_resume(odd, NULL);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / 2; left; left--) {
        answer = fold(answer, next_number(even));
        answer = fold(answer, next_number(odd));
    }
    clock_stop();
    coro_free(even);
    coro_free(odd);
    return answer;
}

CONTENDER(.workload = "depth", .run = run);
