#include "probe.h"

#include <string.h>

static char order[8];

static void note(void *letter) {
    strncat(order, letter, sizeof order - strlen(order) - 1);
}

static void *defer_then_yield(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    PROBE_SET_UP(coro_defer(self, note, "a") && coro_defer(self, note, "b"));
    CORO_YIELD(self, NULL);
    probe_fail("freeing it ran the rest of its body");
    CORO_END(arg);
}

PROBE("free-suspended", .group = "life cycle", .checks = PROBE_EVERY_BACKEND,
      .situation = PROBE_STAYING, .symptom = "freeing a coroutine skips its cleanups",
      .owed_to_layer = "unwinding on free",
      .property = "Freeing a suspended coroutine runs its cleanups, once each, the last first.",
      .advice = "Register what a body holds with coro_defer: the code after its yield may never "
                "run.") {
    coro *c = probe_new(defer_then_yield, NULL);
    coro_resume(c, NULL);
    if (*order)
        probe_fail("a cleanup ran before the coroutine was freed");
    coro_free(c);
    if (strcmp(order, "ba") != 0)
        probe_fail("of the cleanups a and b, it ran \"%s\"", order);
    probe_pass("both cleanups ran, in reverse order");
}
