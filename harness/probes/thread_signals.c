/* A signal goes to a kernel thread, and its handler finds its thread by the thread pointer. */
#include "probe.h"

#include <signal.h>
#include <unistd.h>

static pthread_t target;

static void on_signal(int number) {
    (void)number;
    if (!pthread_equal(coro_thread_self(), target))
        probe_fail("the handler had another's pthread_self() and thread-locals");
    probe_pass("the handler ran as the thread that was named");
}

static void send_signal(void *unused) {
    (void)unused;
    PROBE_SET_UP(pthread_kill(target, SIGUSR1) == 0);
}

static void *wait_for_signal(coro *self, void *is_the_target) {
    CORO_BEGIN(self, my, );
    if (is_the_target)
        target = pthread_self();
    probe_expect_refusal("pthread_kill");
    probe_watch_for_deadlock();
    probe_call_on(0, send_signal, NULL);
    for (;;)
        pause();
    CORO_END(NULL);
}

static void signal_during_a_resume(bool to_coroutine) {
    PROBE_SET_UP(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL) == 0);
    target = pthread_self();
    coro_resume(probe_new(wait_for_signal, to_coroutine ? &target : NULL), NULL);
}

#define SIGNALS                                                                                    \
    .group = "kernel thread", .checks = PROBE_LANGUAGE_HAZARD, .situation = PROBE_STAYING,         \
    .symptom = PROBE_MISSES_ITS_THREAD, .stop_is_a_limit = true

PROBE("signal-coroutine", SIGNALS,
      .property = "Another thread can signal a running coroutine by its pthread_self().",
      .advice = "Wake it through a pipe or a semaphore.") {
    signal_during_a_resume(true);
}

PROBE(
    "signal-resumer", SIGNALS,
    .property = "A signal to a thread that is resuming a coroutine is handled with that thread's "
                "pthread_self() and thread-locals.",
    .advice = "Have the handler find its thread by gettid(), or block the signal while resuming.") {
    signal_during_a_resume(false);
}
