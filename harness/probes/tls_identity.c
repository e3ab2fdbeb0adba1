/* The 2003 crash on Linux, asked of this C library. */
#include "probe.h"

enum { COROUTINES = 4, ROUNDS = 20 };

typedef struct {
    pthread_t id;
    int *variable;
} identity;

static __thread int variable;
static pthread_key_t key;
static identity identities[PROBE_THREADS];

static void *compare_with_resumer(coro *self, void *arg) {
    const identity *resumer = arg;
    CORO_BEGIN(self, my, );
    for (;;) {
        if (&variable != resumer->variable)
            probe_fail("a coroutine's thread-local was not its resumer's");
        if (!pthread_equal(pthread_self(), resumer->id))
            probe_fail("a coroutine's pthread_self() was not its resumer's");
        if (pthread_getspecific(key) != resumer)
            probe_fail("a coroutine's pthread_getspecific() was not its resumer's");
        variable++;
        CORO_YIELD(self, NULL);
    }
    CORO_END(NULL);
}

/* For a backend that does not claim to run on its resumer's thread. */
static void *count_alone(coro *self, void *arg) {
    const identity *resumer = arg;
    CORO_BEGIN(self, my, int count;);
    if (&variable == resumer->variable || pthread_equal(pthread_self(), resumer->id) ||
        pthread_getspecific(key) == resumer)
        probe_fail("a coroutine had thread-locals of its own only in part");
    for (my->count = variable;; my->count++) {
        if (variable++ != my->count)
            probe_fail("a coroutine's thread-local was neither its own nor its resumer's");
        CORO_YIELD(self, NULL);
    }
    CORO_END(NULL);
}

static void *find_variable(coro *self, void *arg) {
    (void)arg;
    CORO_BEGIN(self, my, );
    CORO_END(&variable);
}

static bool has_own;

static void run_own_coroutines(int thread) {
    identities[thread] = (identity){pthread_self(), &variable};
    PROBE_SET_UP(pthread_setspecific(key, &identities[thread]) == 0);
    coro *all[COROUTINES];
    for (int i = 0; i < COROUTINES; i++)
        all[i] = probe_new(has_own ? count_alone : compare_with_resumer, &identities[thread]);
    for (int i = 0; i < COROUTINES * ROUNDS; i++)
        coro_resume(all[i % COROUTINES], NULL);
    if (has_own && variable)
        probe_fail("a coroutine with thread-locals of its own changed its resumer's");
    if (!has_own && variable != COROUTINES * ROUNDS)
        probe_fail("a thread lost what its coroutines wrote to a thread-local");
}

PROBE(
    "tls-identity", .group = "threads", .needs = CORO_THREADS, .checks = CORO_SAME_THREAD,
    .repeat = PROBE_EACH_BUILD, .situation = PROBE_STAYING,
    .symptom = "a coroutine gets the wrong thread's thread-locals",
    .trait = "its own thread-locals",
    .property = "With many threads each running their own coroutines, a coroutine sees its "
                "resumer's thread-locals, pthread_self and pthread_getspecific, or has its own.",
    .advice = "Where a coroutine is a thread of its own, pass it what it needs as an argument.",
    .question = "Linux's crash, on this C library", .question_order = 1,
    .if_none_fail = "The Linux crash does not happen on this C library: with many threads each "
                    "running coroutines, every coroutine found its own thread's data.",
    .if_some_fail = "The Linux crash can happen here: a coroutine did not find its thread's data") {
    PROBE_SET_UP(pthread_key_create(&key, NULL) == 0);
    has_own = !CORO_HAS(CORO_SAME_THREAD) &&
              coro_resume(probe_new(find_variable, NULL), NULL).value != &variable;
    probe_in_parallel(run_own_coroutines);
    if (has_own)
        probe_private("each coroutine had thread-locals of its own, and not its resumer's");
    probe_pass("%d coroutines on each of %d threads saw their own thread", COROUTINES,
               PROBE_THREADS);
}
