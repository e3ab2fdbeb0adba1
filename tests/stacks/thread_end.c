/* A thread that ends inside a coroutine leaves it done. These are not in the conformance suite,
   since a wrapped library may crash when it is unwound. */
#include "ours.h"

#include <semaphore.h>

static coro *outer_one, *inner_one;
static sem_t is_inside;

static void needs_a_way_out(void) {
#if defined CORO_BACKEND_MUST_FINISH && CORO_HAS(CORO_SAME_THREAD)
    not_applicable("this backend's contexts end only by returning");
#endif
}

static void *exit_thread(coro *self) {
    pthread_exit(self);
}

static void *wait_for_cancel(coro *self) {
    pthread_cancel(pthread_self());
    pthread_testcancel();
    return self;
}

static void *end_inside(void *how) {
    outer_one = with_cleanup(performer(NULL), 1);
    return coro_resume(outer_one, how).value;
}

static void expect_done_and_free(coro *c, intptr_t wanted_trail) {
    EXPECT_EQUAL(coro_status(c), CORO_DONE);
    EXPECT_RETURN(c, 0, NULL);
    coro_free(c);
    EXPECT_EQUAL(trail, wanted_trail);
}

RULE(thread_exits_inside, CORO_THREADS,
     "after pthread_exit it can be freed, and its cleanups run") {
    needs_a_way_out();
    on_another_thread(end_inside, (void *)exit_thread);
    expect_done_and_free(outer_one, 1);
}

RULE(thread_cancelled_inside, CORO_THREADS, "so too after its thread is cancelled") {
    needs_a_way_out();
    on_another_thread(end_inside, (void *)wait_for_cancel);
    expect_done_and_free(outer_one, 1);
}

static void *exit_in_child(coro *self) {
    (void)self;
    inner_one = with_cleanup(performer(NULL), 2);
    return coro_resume(inner_one, (void *)exit_thread).value;
}

RULE(thread_exits_nested, CORO_THREADS | CORO_NESTS | CORO_SAME_THREAD,
     "so too for the coroutines that were resuming it") {
    needs_a_way_out();
    on_another_thread(end_inside, (void *)exit_in_child);
    expect_done_and_free(inner_one, 2);
    expect_done_and_free(outer_one, 21);
}

static void *exit_after_transfers(void *unused) {
    (void)unused;
    relayed = (void *)exit_thread;
    inner_one = with_cleanup(performer(NULL), 2);
    return resume_it(make(relay, make(relay, inner_one)));
}

RULE(thread_exits_in_chain, CORO_THREADS | CORO_SAME_THREAD, "so too after a transfer") {
    needs_a_way_out();
    on_another_thread(exit_after_transfers, NULL);
    expect_done_and_free(inner_one, 2);
}

static void *resume_to_exit(void *c) {
    return coro_resume(c, (void *)exit_thread).value;
}

RULE(thread_exits_in_migrant, CORO_MIGRATES, "so too for one that another thread made") {
    needs_a_way_out();
    coro *c = with_cleanup(performer(&migrating), 1);
    on_another_thread(resume_to_exit, c);
    expect_done_and_free(c, 1);
}

static void *stay_inside(coro *self) {
    sem_post(&is_inside);
    while (self)
        pause();
    return NULL;
}

MISUSE(free_on_live_thread, CORO_THREADS, "freeing a coroutine that is running",
       "one that a live thread is running still cannot be freed") {
    sem_init(&is_inside, 0, 0);
    start_thread(end_inside, (void *)stay_inside);
    sem_wait(&is_inside);
    EXPECT_EQUAL(coro_status(outer_one), CORO_RUNNING);
    coro_free(outer_one);
}
