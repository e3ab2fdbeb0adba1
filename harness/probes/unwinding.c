/* Unwinders walk up a coroutine's stack until something tells them to stop. */
#include "frames.h"

static char exit_value;

static void *exit_thread(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, NULL);
    pthread_exit(&exit_value);
    CORO_END(arg);
}

static void *resume_to_exit(void *unused) {
    coro *c = probe_new(exit_thread, NULL);
    coro_resume(c, NULL);
    coro_resume(c, NULL);
    return unused;
}

PROBE("thread-exit", .group = "unwinding", .needs = CORO_THREADS, .checks = CORO_UNWINDS,
      .situation = PROBE_HOSTING, .symptom = "pthread_exit fails to end the resumer's thread",
      .property = "pthread_exit inside a coroutine ends its resumer's thread, and nothing crashes.",
      .advice = "Return from the coroutine, and let the resumer end the thread.") {
    pthread_t thread;
    void *value = NULL;
    PROBE_SET_UP(pthread_create(&thread, NULL, resume_to_exit, NULL) == 0);
    probe_watch_for_deadlock();
    pthread_join(thread, &value);
    if (value != &exit_value)
        probe_fail("the thread went on");
    probe_pass("the thread ended, with its value");
}

static void *trace(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    for (;;) {
        if (frames_above() < 1)
            probe_fail("backtrace() found no frame");
        CORO_YIELD(self, NULL);
    }
    CORO_END(arg);
}

PROBE("backtrace", .group = "unwinding", .checks = CORO_UNWINDS, .situation = PROBE_HOSTING,
      .symptom = "backtrace() crashes",
      .property = "backtrace() inside a coroutine does not crash.",
      .advice = "The backend must mark a stack's first frame as the last to unwind.") {
    PROBE_SET_UP(frames_above() > 0);
    coro *c = probe_new(trace, NULL);
    coro_resume(c, NULL);
    coro_resume(c, NULL);
    probe_pass("it returned, before and after a yield");
}
