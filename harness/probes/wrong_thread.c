/* Resumes that must be stopped. */
#include "probe.h"

#include <unistd.h>

static void *yield_for_ever(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    for (;;)
        CORO_YIELD(self, NULL);
    CORO_END(arg);
}

PROBE("migrate-default", .group = "threads", .checks = PROBE_EVERY_BACKEND,
      .situation = PROBE_STAYING, .symptom = "a resume from the wrong thread goes unnoticed",
      .owed_to_layer = "the misuse checks",
      .property = "Resuming a coroutine from another thread, without `migrates`, is stopped.",
      .advice = "Keep each coroutine on one thread, or set `migrates` and mind thread-locals.") {
    coro *c = probe_new(yield_for_ever, NULL);
    coro_resume(c, NULL);
    probe_expect_refusal("thread");
    probe_resume_on(0, c);
    probe_fail("another thread resumed it, and nothing was said");
}

static coro *contested;
static int entries;

static void *stay_running(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, NULL);
    if (__atomic_add_fetch(&entries, 1, __ATOMIC_ACQ_REL) > 1)
        probe_fail("two threads were inside it at once");
    for (;;)
        pause();
    CORO_END(arg);
}

/* The first thread stays inside, so the overlap does not depend on timing. */
static void contend(int thread) {
    if (thread > 1)
        return;
    if (thread == 1) {
        while (!__atomic_load_n(&entries, __ATOMIC_ACQUIRE))
            usleep(100);
        probe_expect_refusal("running");
    }
    coro_resume(contested, NULL);
    probe_fail("a resume returned while the coroutine was running");
}

PROBE("double-resume", .group = "threads", .needs = CORO_MIGRATES, .checks = CORO_MIGRATES,
      .situation = PROBE_MOVING, .symptom = "two threads can run one coroutine at once",
      .owed_to_layer = "the misuse checks",
      .property = "Two threads that resume one migrating coroutine at once are stopped.",
      .advice = "Queue a coroutine for another thread only after coro_resume has returned.") {
    contested = probe_new_migrant(stay_running, NULL);
    coro_resume(contested, NULL);
    probe_in_parallel(contend);
}
