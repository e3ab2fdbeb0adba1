/* Cancelling a thread whose only cancellation points are inside coroutines. A backend that shares
   its resumer's identity is the control here. */
#include "identity.h"

#include <sched.h>
#include <semaphore.h>

#if !CORO_HAS(CORO_KERNEL_THREAD)
static sem_t has_got_there, may_go_on;
static coro *carried, *between, *nested;

static void *pause_for_ever(coro *self) {
    sem_post(&has_got_there);
    while (self)
        pause();
    return NULL;
}

static void *test_cancel(coro *self) {
    pthread_testcancel();
    return self;
}

static void *do_nothing(coro *self) {
    return self;
}

/* With no cancellation point. */
static void wait_for_request(void) {
    sem_post(&has_got_there);
    while (sem_trywait(&may_go_on) != 0)
        sched_yield();
}

static void expect_cancelled(void *(*run)(void *), void *arg, unsigned microseconds_later) {
    void *result;
    sem_init(&has_got_there, 0, 0);
    sem_init(&may_go_on, 0, 0);
    pthread_t carrier = start_thread(run, arg);
    sem_wait(&has_got_there);
    if (microseconds_later)
        usleep(microseconds_later);
    EXPECT_EQUAL(pthread_cancel(carrier), 0);
    sem_post(&may_go_on);
    EXPECT(pthread_join(carrier, &result) == 0 && result == PTHREAD_CANCELED);
}

static void expect_done(coro *c) {
    EXPECT_EQUAL(coro_status(c), CORO_DONE);
    coro_free(c);
}

static void *carry_once(void *what) {
    pthread_cleanup_push(leave_digit, VALUE(9));
    carried = performer(NULL);
    coro_resume(carried, what);
    pthread_cleanup_pop(false);
    return NULL;
}

static void *pause_with_handler(coro *self) {
    pthread_cleanup_push(leave_digit, VALUE(1));
    pause_for_ever(self);
    pthread_cleanup_pop(false);
    return NULL;
}

RULE(carrier_blocked, 0, "a carrier that is blocked in a coroutine ends, after that coroutine") {
    expect_cancelled(carry_once, (void *)pause_with_handler, 20000);
    EXPECT_EQUAL(trail, 19);
    expect_done(carried);
}

static void *pause_in_child(coro *self) {
    nested = performer(NULL);
    coro_resume(nested, (void *)pause_for_ever);
    leave_digit(VALUE(5));
    return self;
}

RULE(carrier_nested, 0, "so do the coroutines between them, whose resumes do not return") {
    expect_cancelled(carry_once, (void *)pause_in_child, 20000);
    EXPECT_EQUAL(trail, 9);
    expect_done(nested);
    expect_done(carried);
}

static void *pause_after_switches(void *count) {
    carried = performer(NULL);
    sem_post(&has_got_there);
    for (int i = 0; i < NUMBER(count); i++)
        EXPECT_YIELD(carried, do_nothing, carried);
    return coro_resume(carried, (void *)pause_for_ever).value;
}

RULE(carrier_switching, 0, "the request is not lost, whenever it comes") {
    for (int i = 0; i < 300; i++) {
        expect_cancelled(pause_after_switches, VALUE(i * 10), 0);
        expect_done(carried);
    }
}

static void *carry_after_request(void *c) {
    wait_for_request();
    EXPECT_YIELD(c, do_nothing, c);
    leave_digit(VALUE(1));
    return coro_resume(c, (void *)test_cancel).value;
}

RULE(carrier_early, 0, "one that comes before the first resume waits for a cancellation point") {
    coro *c = performer(&migrating);
    expect_cancelled(carry_after_request, c, 0);
    EXPECT_EQUAL(trail, 1);
    expect_done(c);
}

static void *wait_inside(coro *self) {
    wait_for_request();
    return self;
}

static void *yield_then_end(void *c) {
    EXPECT_YIELD(nested, do_nothing, nested);
    EXPECT_YIELD(c, wait_inside, c);
    pthread_testcancel();
    return NULL;
}

static void test_cancel_then_digit(void *digit) {
    pthread_testcancel();
    leave_digit(digit);
}

static pthread_key_t tested_key;

static void *set_tested_key(coro *self) {
    (void)self;
    return VALUE(pthread_setspecific(tested_key, VALUE(1)));
}

RULE(carrier_only, 0, "coroutines that did not meet it go on elsewhere, and end uncancelled") {
    EXPECT_EQUAL(pthread_key_create(&tested_key, test_cancel_then_digit), 0);
    coro *c = performer(&migrating);
    nested = performer(&migrating);
    EXPECT_YIELD(nested, set_tested_key, 0);
    expect_cancelled(yield_then_end, c, 0);
    EXPECT_YIELD(c, test_cancel, c);
    coro_free(c);
    coro_free(nested);
    EXPECT_EQUAL(trail, CORO_HAS(CORO_SAME_THREAD) ? 0 : 1);
}

static void *resume_then_hand_on(void *c) {
    EXPECT_YIELD(c, do_nothing, c);
    __atomic_store_n(&carried, c, __ATOMIC_RELEASE);
    sem_post(&has_got_there);
    while (test_cancel(c))
        sched_yield();
    return NULL;
}

static void *test_then_free(void *unused) {
    coro *c;
    while (!(c = __atomic_exchange_n(&carried, NULL, __ATOMIC_ACQUIRE)))
        sched_yield();
    for (int i = 0; i < 1000; i++)
        EXPECT_YIELD(c, test_cancel, c);
    coro_free(c);
    return unused;
}

RULE(carrier_left, 0, "nor does it hit one that is moving to another thread just then") {
    for (int i = 0; i < 300; i++) {
        pthread_t taker = start_thread(test_then_free, NULL);
        expect_cancelled(resume_then_hand_on, performer(&migrating), 0);
        pthread_join(taker, NULL);
    }
}

static void *wait_then_test(coro *self) {
    wait_for_request();
    return test_cancel(self);
}

/* The request comes while it is disabled, and is still there at the next resume. */
static void *disable_around_resumes(coro *unused) {
    nested = performer(NULL);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &(int){0});
    EXPECT_YIELD(nested, wait_then_test, nested);
    EXPECT_YIELD(nested, test_cancel, nested);
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &(int){0});
    leave_digit(VALUE(1));
    coro_resume(nested, (void *)test_cancel);
    return unused;
}

static void *disable_in_carrier(void *unused) {
    return disable_around_resumes(unused);
}

RULE(carrier_disabled, 0, "a carrier or a coroutine that disables it protects what it resumes") {
    expect_cancelled(disable_in_carrier, NULL, 0);
    expect_done(nested);
    expect_cancelled(carry_once, (void *)disable_around_resumes, 0);
    expect_done(nested);
    expect_done(carried);
    EXPECT_EQUAL(trail, 119);
}

static void *carry_chain(void *unused) {
    relayed = (void *)test_cancel;
    nested = performer(NULL);
    carried = make(relay, between = make(relay, nested));
    wait_for_request();
    resume_it(carried);
    return unused;
}

RULE(carrier_in_chain, 0, "it follows transfers") {
    expect_cancelled(carry_chain, NULL, 0);
    expect_done(nested);
    EXPECT_EQUAL(coro_status(carried), CORO_SUSPENDED);
    coro_free(between);
    coro_free(carried);
}

static coro *with_testing_cleanup(coro *c, int digit) {
    EXPECT(coro_defer(c, test_cancel_then_digit, VALUE(digit)));
    return c;
}

static void *pause_in_loop(coro *self) {
    void *item;
    coro *source;
    with_testing_cleanup(self, 2);
    CORO_FOR_EACH_IN (self, item, source, with_testing_cleanup(make(echo, 0), 1))
        pause_for_ever(self);
    return item;
}

RULE(carrier_cleanups, 0, "once it has been met, it cuts no cleanup short") {
    expect_cancelled(carry_once, (void *)pause_in_loop, 0);
    expect_done(carried);
    EXPECT_EQUAL(trail, CORO_HAS(CORO_SAME_THREAD) ? 912 : 129);
}

static void *end_with_testing_cleanup(void *by_return) {
    carried = with_testing_cleanup(with_cleanup(performer(NULL), 1), 5);
    wait_for_request();
    if (by_return)
        coro_resume(carried, VALUE(STOP));
    else
        coro_free(carried);
    return NULL;
}

RULE(carrier_in_cleanup, 0, "a cleanup can meet it") {
    expect_cancelled(end_with_testing_cleanup, VALUE(true), 0);
    expect_done(carried);
    EXPECT_EQUAL(trail, 1);
    expect_cancelled(end_with_testing_cleanup, VALUE(false), 0);
    EXPECT_EQUAL(trail, CORO_HAS(CORO_SAME_THREAD) ? 1 : 11); /* those abandon the coro_free */
}

static void *cancel_itself_at_once(void *unused) {
    coro_free(suspended_echo(NULL));
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &(int){0}); // NOLINT(cert-pos47-c)
    pthread_cancel(pthread_self());
    return unused;
}

RULE(carrier_itself, 0, "a carrier can still cancel itself asynchronously") {
    EXPECT(on_another_thread(cancel_itself_at_once, NULL) == PTHREAD_CANCELED);
    coro_trim();
}

#ifdef CORO_BACKEND_OWN_IDENTITY
RULE(carrier_and_own, 0, "a coroutine's own request outlasts its carrier's") {
    coro *c = performer(&migrating);
    nested = performer(&migrating);
    pthread_t its_thread = (pthread_t)coro_resume(c, (void *)own_thread).value;
    expect_cancelled(yield_then_end, c, 0);
    EXPECT_EQUAL(pthread_cancel(its_thread), 0);
    EXPECT_RETURN(c, test_cancel, NULL);
    coro_free(c);
    coro_free(nested);
}
#endif
#endif
