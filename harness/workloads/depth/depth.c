#include "depth.h"
#include "contender.h"

__attribute__((noinline)) static void *every_other(coro *self, void *arg) {
    const side *own = arg;
    CORO_BEGIN(self, my, uintptr_t number; volatile unsigned char near_half;);
    my->near_half = 1;
    CORO_YIELD(self, NULL);
    for (my->number = own->first;; my->number += my->near_half + *own->far_half)
        CORO_YIELD(self, (void *)my->number);
    CORO_END(NULL);
}

static void *under_ballast(coro *self, void *arg) {
    HOLD_BALLAST((side *)arg);
    return every_other(self, arg);
}

/* Without a stack, a coroutine's locals never move, so their size makes no difference. */
static coro *start(side *own) {
    coro_options roomy = {.stack_size = CORO_DEFAULT_STACK_SIZE + own->ballast};
    coro *c = make(CORO_HAS(CORO_STACK) && own->ballast ? under_ballast : every_other, own,
                   own->ballast > CORO_DEFAULT_STACK_SIZE / 2 ? &roomy : NULL);
    coro_resume(c, NULL);
    return c;
}

static uintptr_t run(const job *j) {
    side sides[] = {new_side(j, 0), new_side(j, 1)};
    coro *even = start(&sides[0]), *odd = start(&sides[1]);
    uintptr_t answer = time_turns(j, even, odd, next_number_at);
    coro_free(even);
    coro_free(odd);
    return answer;
}

CONTENDER(.workload = "depth", .run = run);
