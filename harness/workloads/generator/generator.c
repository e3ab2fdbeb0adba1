#include "generator.h"
#include "contender.h"

static void *randoms(coro *self, void *first_bound) {
    CORO_BEGIN(self, my, uintptr_t bound; uint32_t random;);
    my->bound = (uintptr_t)first_bound;
    for (my->random = next_random(0);; my->random = next_random(my->random)) {
        CORO_YIELD(self, (void *)below(my->bound, my->random));
        if (CORO_RECEIVED)
            my->bound = (uintptr_t)CORO_RECEIVED;
    }
    CORO_END(NULL);
}

static uintptr_t run(const job *j) {
    coro *sequence = make(randoms, (void *)FIRST_BOUND, NULL);
    coro_resume(sequence, NULL);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        answer = fold(answer, (uintptr_t)coro_resume(sequence, (void *)steering(left)).value);
    clock_stop();
    coro_free(sequence);
    return answer;
}

CONTENDER(.workload = "generator", .run = run);
