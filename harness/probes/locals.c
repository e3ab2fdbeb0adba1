/* Two coroutines run one body, so a local that is not kept holds the other's value. */
#include "probe.h"

static int values[] = {0x1111, 0x2222};

static void *lend_local(coro *self, void *value) {
    CORO_BEGIN(self, my, volatile int local;);
    my->local = *(int *)value;
    CORO_YIELD(self, (void *)&my->local);
    *(int *)value = my->local;
    CORO_END(NULL);
}

PROBE("local-address", .group = "stacks", .checks = CORO_ADDRESSES, .situation = PROBE_STAYING,
      .symptom = "pointers to its locals go bad while it waits",
      .property = "A pointer to a suspended coroutine's local stays good.",
      .advice = "Where stacks are copied, put whatever others point to on the heap.") {
    enum { WRITTEN = 0x3333 };
    coro *lender = probe_new(lend_local, &values[0]);
    volatile int *lent = coro_resume(lender, NULL).value;
    coro_resume(probe_new(lend_local, &values[1]), NULL);
    if (!lent || *lent != values[0])
        probe_fail("once another coroutine had run, the pointer led to something else");
    *lent = WRITTEN;
    coro_resume(lender, NULL);
    if (values[0] != WRITTEN)
        probe_fail("a write through the pointer was lost");
    probe_pass("it was read and written after another coroutine had run");
}

static void *keep_plain_local(coro *self, void *value) {
    int plain = 0; /* without a stack, every resume starts here */
    volatile int *local = probe_opaque(&plain);
    CORO_BEGIN(self, my, );
    *local = *(int *)value;
    CORO_YIELD(self, NULL);
    if (*local != *(int *)value)
        probe_fail("a plain local had lost its value after a yield");
    CORO_END(NULL);
}

static int stops_passed;

static void *yield_in_switch(coro *self, void *value) {
    CORO_BEGIN(self, my, );
    switch (*(int *)value) {
    default:
        CORO_YIELD(self, NULL);
        stops_passed++;
    }
    CORO_END(NULL);
}

static void interleave_two(coro_body *body) {
    coro *pair[] = {probe_new(body, &values[0]), probe_new(body, &values[1])};
    for (int turn = 0; turn < 4; turn++)
        if (coro_resume(pair[turn % 2], NULL).done != (turn >= 2))
            probe_fail("a coroutine did not stop at its yield, and only there");
}

PROBE("locals", .group = "stacks", .checks = CORO_STACK, .situation = PROBE_STAYING,
      .symptom = "plain locals do not survive a yield",
      .property = "A plain local survives a yield, and a yield inside a `switch` is come back to.",
      .advice = "Without a stack, keep what must survive in CORO_BEGIN's frame, and use `if` "
                "around a yield.") {
    interleave_two(keep_plain_local);
    probe_expect_refusal("switch");
    interleave_two(yield_in_switch);
    if (stops_passed != 2)
        probe_fail("the code after a yield inside a `switch` was skipped");
    probe_pass("both held");
}
