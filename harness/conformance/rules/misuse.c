/* Misuse ends the process with one line that names the cause. */
#include "../common.h"

static coro *victim;

static void *resume_victim(coro *self) {
    (void)self;
    return resume_it(victim);
}

static void *free_victim(coro *self) {
    (void)self;
    return free_it(victim);
}

MISUSE(resume_running, 0, "resuming a coroutine that is running",
       "a coroutine that resumes itself is stopped") {
    victim = performer(NULL);
    EXPECT_YIELD(victim, resume_victim, NULL);
}

static void *have_child_resume_victim(coro *self) {
    (void)self;
    EXPECT_YIELD(performer(NULL), resume_victim, NULL);
    return NULL;
}

MISUSE(resume_resumer, CORO_NESTS, "resuming a coroutine that is running",
       "a coroutine that resumes its resumer is stopped") {
    victim = performer(NULL);
    EXPECT_YIELD(victim, have_child_resume_victim, NULL);
}

MISUSE(free_running, 0, "freeing a coroutine that is running",
       "a coroutine that frees itself is stopped") {
    victim = performer(NULL);
    EXPECT_YIELD(victim, free_victim, NULL);
}

MISUSE(transfer_to_running, 0, "transferring to a coroutine that is running",
       "a transfer to a running coroutine is stopped") {
    coro *c = make(relay, NULL);
    EXPECT_YIELD(c, 0, NULL);
    EXPECT_YIELD(c, c, NULL);
}

MISUSE(transfer_to_finished, 0, "transferring to a coroutine that has finished",
       "a transfer to a finished coroutine is stopped, in mid-chain too") {
    coro *finished = make(echo, STOP);
    EXPECT_RETURN(finished, 0, STOPPED);
    resume_it(make(relay, make(relay, finished)));
}

static void *yield_as(coro *self, void *other) {
    CORO_BEGIN(self, my, );
    CORO_YIELD((coro *)other, NULL);
    CORO_END(NULL);
}

MISUSE(yield_other, 0, "not the running coroutine", "yielding another's `self` is stopped") {
    resume_it(make(yield_as, suspended_echo(NULL)));
}

static void *have_child_yield_for_us(coro *self) {
    return resume_it(make(yield_as, self));
}

MISUSE(yield_resumer, CORO_NESTS, "not the running coroutine",
       "yielding the resumer's `self` is stopped") {
    EXPECT_YIELD(performer(NULL), have_child_yield_for_us, NULL);
}

MISUSE(yield_outside, 0, CORO_HAS(CORO_STACK) ? "not the running coroutine" : "has no stack",
       "coro_yield outside any coroutine is stopped") {
    coro_yield(suspended_echo(NULL), NULL);
}

MISUSE(resume_elsewhere, 0, "from another thread",
       "resuming from another thread without `migrates` is stopped") {
    on_another_thread(resume_it, suspended_echo(NULL));
}

static void *transfer_to_it(void *c) {
    return resume_it(make(relay, make(relay, c)));
}

MISUSE(transfer_elsewhere, CORO_THREADS, "from another thread",
       "a transfer to another thread's coroutine is stopped") {
    on_another_thread(transfer_to_it, suspended_echo(NULL));
}

/* Makes a coroutine first, so that it is a thread that the library knows. */
static void *resume_it_or_leave_one(void *c) {
    coro *own = suspended_echo(NULL);
    return c ? resume_it(c) : own;
}

/* glibc gives the second thread the first one's stack, descriptor and thread-locals. */
MISUSE(resume_by_successor, CORO_THREADS, "from another thread",
       "a new thread at a dead one's address does not inherit its coroutines") {
    on_another_thread(resume_it_or_leave_one, on_another_thread(resume_it_or_leave_one, NULL));
}

static void *make_child(coro *self) {
    (void)self;
    return suspended_echo(NULL);
}

MISUSE(migrates_not_inherited, CORO_MIGRATES | CORO_NESTS, "from another thread",
       "the child of a migrating coroutine stays on its thread") {
    on_another_thread(resume_it, coro_resume(performer(&migrating), (void *)make_child).value);
}

static void *resume_self_elsewhere(coro *self) {
    return on_another_thread(resume_it, self);
}

MISUSE(resume_running_migrant, CORO_MIGRATES, "resuming a coroutine that is running",
       "a second thread that resumes a running migrant is stopped") {
    EXPECT_YIELD(performer(&migrating), resume_self_elsewhere, NULL);
}

MISUSE(loop_over_null, 0, "given NULL", "a for-each loop over a failed coro_new is stopped") {
    CORO_FOR_EACH (item, coro_new(NULL, NULL, NULL))
        trail++;
}

/* The rest are misuse only where a backend lacks something. */

#if !CORO_HAS(CORO_STACK)
static void *yield_in_switch(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    switch (NUMBER(arg)) {
    case 0:
        CORO_YIELD(self, NULL);
    }
    CORO_END(NULL);
}

MISUSE(yield_in_switch, 0, "inside a `switch`",
       "a yield inside a `switch` is not skipped silently") {
    coro *c = make(yield_in_switch, 0);
    EXPECT_YIELD(c, 0, NULL);
    resume_it(c);
}

static void *call_directly(coro *self) {
    return echo(self, NULL);
}

MISUSE(call_directly, 0, "called directly", "calling a macro body without CORO_CALL is stopped") {
    EXPECT_YIELD(performer(NULL), call_directly, NULL);
}
#endif

#if !CORO_HAS(CORO_NESTS)
MISUSE(nest, 0, "cannot resume a coroutine from inside", "nesting is stopped") {
    victim = suspended_echo(NULL);
    EXPECT_YIELD(performer(NULL), resume_victim, NULL);
}
#endif

#if defined CORO_BACKEND_MUST_FINISH && !CORO_HAS(CORO_MIGRATES)
MISUSE(free_unmovable, 0, "cannot free", "freeing it on another thread is stopped") {
    on_another_thread(free_it, suspended_echo(NULL));
}
#endif

#ifdef CORO_BACKEND_THREAD_SETUP
static pthread_key_t late_key;

static void resume_in_second_round(void *c) {
    if (trail++)
        resume_it(c);
    else
        pthread_setspecific(late_key, c);
}

static void *leave_to_late_destructor(void *arg) {
    coro *c = suspended_echo(NULL);
    pthread_key_create(&late_key, resume_in_second_round);
    pthread_setspecific(late_key, c);
    return arg;
}

MISUSE(resume_after_thread_end, CORO_THREADS, "from another thread",
       "a resume after the backend has let go of the thread is stopped") {
    on_another_thread(leave_to_late_destructor, NULL);
}
#endif
