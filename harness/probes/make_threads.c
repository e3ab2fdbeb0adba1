/* A library with one scheduler or one free list for the whole process fails this. */
#include "probe.h"

#include <time.h>

enum { ALIVE = 8, MOST_EACH = 200000 };
/* Long enough for threads that share one CPU to interrupt each other many times. */
#define MOST_SECONDS 0.25

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *give_back_twice(coro *self, void *token) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, token);
    CORO_END(token);
}

static void expect_step(coro *c, const void *token, bool done) {
    coro_step step = coro_resume(c, NULL);
    if (step.value != token || step.done != done)
        probe_fail("a thread resumed its own coroutine, and another answered");
}

static void make_and_free(int thread) {
    static char tokens[PROBE_THREADS][ALIVE];
    double deadline = seconds_now() + MOST_SECONDS;
    for (int made = 0; made < MOST_EACH && seconds_now() < deadline; made += ALIVE) {
        coro *all[ALIVE];
        for (int i = 0; i < ALIVE; i++) {
            all[i] = coro_new(give_back_twice, &tokens[thread][i], NULL);
            if (!all[i])
                probe_fail("a coroutine could not be made while other threads made theirs");
            expect_step(all[i], &tokens[thread][i], false);
        }
        for (int i = 0; i < ALIVE; i++) {
            expect_step(all[i], &tokens[thread][i], true);
            coro_free(all[i]);
        }
    }
}

PROBE("make-threads", .group = "threads", .needs = CORO_THREADS, .checks = CORO_THREADS,
      .situation = PROBE_STAYING, .symptom = "threads cannot make and free coroutines at once",
      .property = "Many threads can make, run and free coroutines at once.",
      .advice = "Keep all coroutines on one thread, and do not claim CORO_THREADS.") {
    coro_free(probe_new(give_back_twice, NULL)); /* if even this cannot be made, that is an error */
    probe_in_parallel(make_and_free);
    probe_pass("%d threads each made, ran and freed their own", PROBE_THREADS);
}
