/* The less usual calls of coro.h. Each unit yields its own number, so all have one answer. */
#include "contender.h"

#include <errno.h>

enum { USUAL, SIZED, DEFERRING, BREAKING, FROM_EACH, EACH_ITEM, FIRST_TRANSFER };

static void nothing(void *unused) {
    (void)unused;
}

static void *yield_once(coro *self, void *number) {
    coro_yield(self, number);
    return NULL;
}

static void *defer_and_yield_once(coro *self, void *number) {
    if (!coro_defer(self, nothing, NULL))
        job_cannot_make(ENOMEM);
    return yield_once(self, number);
}

static void visit_once(void *number, coro_visit *visit, void *context) {
    visit(number, context);
}

static void visit_for_ever(void *unused, coro_visit *visit, void *context) {
    (void)unused;
    for (uintptr_t number = 0;; number++)
        visit((void *)number, context);
}

static coro *made(coro *c) {
    if (!c)
        job_cannot_make(errno);
    return c;
}

CORO_INLINE uintptr_t run_and_free(coro *c) {
    uintptr_t number = next_number(c);
    next_number(c);
    coro_free(c);
    return number;
}

CORO_INLINE uintptr_t one_life(int kind, void *number) {
    static const coro_options small = {.stack_size = 32 << 10};
    if (kind == BREAKING)
        CORO_FOR_EACH (item, make(yield_once, number, NULL))
            return (uintptr_t)item;
    if (kind == FROM_EACH)
        return run_and_free(made(coro_from_each(visit_once, number, NULL)));
    return run_and_free(make(kind == DEFERRING ? defer_and_yield_once : yield_once, number,
                             kind == SIZED ? &small : NULL));
}

CORO_INLINE uintptr_t time_lives(int kind, size_t count) {
    uintptr_t answer = 0;
    clock_start();
    for (size_t number = 0; number < count; number++)
        answer = fold(answer, one_life(kind, (void *)number));
    clock_stop();
    return answer;
}

static void *pass_on(coro *self, void *counter) {
    for (;;)
        coro_transfer(self, counter, NULL);
    return NULL;
}

static uintptr_t run(const job *j) {
    switch (j->params->kind) {
    case USUAL:
        return time_lives(USUAL, j->count);
    case SIZED:
        return time_lives(SIZED, j->count);
    case DEFERRING:
        return time_lives(DEFERRING, j->count);
    case BREAKING:
        return time_lives(BREAKING, j->count);
    case FROM_EACH:
        return time_lives(FROM_EACH, j->count);
    case EACH_ITEM:
        return time_numbers(made(coro_from_each(visit_for_ever, NULL, NULL)), j->count);
    default:
        return time_numbers(make(pass_on, make(count_up, NULL, NULL), NULL), j->count);
    }
}

WORKLOAD(.name = "calls", .about = "the less usual calls of coro.h", .unit = "coroutine",
         .expected = fold_of_counting,
         CASES({"usual", .kind = USUAL, .needs = CORO_STACK},
               {"stack-size", .kind = SIZED, .needs = CORO_STACK},
               {"defer", .kind = DEFERRING, .needs = CORO_STACK},
               {"break", .kind = BREAKING, .needs = CORO_STACK},
               {"from-each", .kind = FROM_EACH, .needs = CORO_STACK},
               {"each-item", .kind = EACH_ITEM, .needs = CORO_STACK, .unit = "item"},
               {"first-transfer", .kind = FIRST_TRANSFER, .needs = CORO_STACK, .unit = "item"}));
CONTENDER(.workload = "calls", .run = run);
