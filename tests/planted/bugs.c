/* Real bugs inside coroutines. Telling the tools about stacks must not blind them. */
#include "../../harness/conformance/common.h"

#include <limits.h>

static volatile int four = 4, sink;

static void *use_after_free(coro *self, void *arg) {
    CORO_BEGIN(self, my, int *volatile block;);
    my->block = calloc(1, sizeof(int));
    free(my->block);
    CORO_YIELD(self, NULL);
    sink = *my->block; // NOLINT: the bug
    CORO_END(arg);
}

static void *overrun_local(coro *self, void *arg) {
    int local[4] = {0};
    int *volatile start = local;
    coro_yield(self, NULL);
    sink = start[four];
    return arg;
}

static void *overflow_integer(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, NULL);
    sink = four;
    sink = INT_MAX - 1 + sink;
    CORO_END(arg);
}

static int contested, rival_has_written;

static void *write_contested(void *arg) {
    contested++;
    __atomic_store_n(&rival_has_written, true, __ATOMIC_RELAXED);
    return arg;
}

static void *race(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, NULL);
    pthread_t rival = start_thread(write_contested, NULL);
    while (!__atomic_load_n(&rival_has_written, __ATOMIC_RELAXED))
        continue;
    sink = contested;
    pthread_join(rival, NULL);
    CORO_END(arg);
}

static void run_through(coro_body *body) {
    coro *c = make(body, 0);
    EXPECT_YIELD(c, 0, NULL);
    coro_free(suspended_echo(NULL));
    EXPECT_RETURN(c, 0, NULL);
    coro_free(c);
}

RULE(use_after_free, 0, "a block is read after it was freed") {
    run_through(use_after_free);
}

RULE(overrun_local, CORO_STACK, "a local array is read past its end after a yield") {
    run_through(overrun_local);
}

RULE(overflow_integer, 0, "a signed sum overflows") {
    run_through(overflow_integer);
}

RULE(race, 0, "a coroutine races with another thread") {
    run_through(race);
}
