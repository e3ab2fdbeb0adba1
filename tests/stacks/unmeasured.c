/* No file of this suite calls coro_stack_used. */
#include "ours.h"

RULE(stacks_stay_warm, 0, "a program without coro_stack_used reuses a stack as it was left") {
    needs_a_stack_each();
    coro *c = suspended_echo(NULL);
    volatile char *middle = coro_stack_bounds(c).low + (64 << 10);
    *middle = 1;
    coro_free(c);
    EXPECT(suspended_echo(NULL) == c && *middle == 1);
}

RULE(measured_late, 0, "if a plugin brings the first call, older coroutines give 0, not a guess") {
    needs_a_stack_each();
    coro *older = suspended_echo(NULL), *deep = suspended_echo(NULL);
    coro_stack_bounds(deep).low[64 << 10] = 1;
    coro_free(deep);
    void coro_start_measuring_stacks(void);
    coro_start_measuring_stacks();
    EXPECT_EQUAL(coro_measure_stack(older), 0);
    coro *newer = suspended_echo(NULL);
    EXPECT(newer == deep && coro_measure_stack(newer) - 1 < 64 << 10);
}
