/* On tls_x64, a coroutine's coro_defer cleanups have its identity, however it ends. */
#include "identity.h"

enum { RETURNS, IS_FREED, IS_FREED_ELSEWHERE, EXITS, IS_CANCELLED, IS_FREED_CANCELLED, ENDINGS };

static void *call_exit(coro *self) {
    pthread_exit(self);
}

static void *ask_for_cancel(coro *self) {
    pthread_cancel(pthread_self());
    return self;
}

static void *meet_cancel(coro *self) {
    ask_for_cancel(self);
    pthread_testcancel();
    return self;
}

static void end_and_free(coro *c, int ending) {
    if (ending == RETURNS)
        EXPECT_RETURN(c, STOP, STOPPED);
    if (ending == EXITS || ending == IS_CANCELLED)
        EXPECT_RETURN(c, ending == EXITS ? call_exit : meet_cancel, NULL);
    if (ending == IS_FREED_CANCELLED)
        EXPECT_YIELD(c, ask_for_cancel, c);
    if (ending == IS_FREED_ELSEWHERE)
        on_another_thread(free_it, c);
    else
        coro_free(c);
}

RULE(cancelled_while_suspended, 0, "one with a cancellation pending can be resumed and freed") {
    for (int ending = RETURNS; ending <= IS_FREED; ending++) {
        coro *c = performer(NULL);
        EXPECT_YIELD(c, ask_for_cancel, c);
        end_and_free(c, ending);
    }
}

#if CORO_HAS(CORO_KERNEL_THREAD)
static void note_thread(void *thread) {
    *(pthread_t *)thread = pthread_self();
}

RULE(cleanups_as_resumer, 0, "on real threads, cleanups run as the one that resumed or freed it") {
    for (int ending = RETURNS; ending <= IS_FREED; ending++) {
        pthread_t thread = 0;
        coro *c = performer(NULL);
        EXPECT(coro_defer(c, note_thread, &thread));
        end_and_free(c, ending);
        EXPECT(pthread_equal(thread, pthread_self()));
    }
}
#else
static pthread_mutex_t checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP, sturdy;
static pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_rwlock_t written = PTHREAD_RWLOCK_INITIALIZER;

static void unlock_all(void *digit) {
    pthread_testcancel();
    EXPECT_EQUAL(pthread_mutex_unlock(&checked), 0);
    EXPECT_EQUAL(pthread_mutex_unlock(&recursive), 0);
    EXPECT_EQUAL(pthread_mutex_unlock(&sturdy), 0);
    EXPECT_EQUAL(pthread_rwlock_unlock(&written), 0);
    leave_digit(digit);
}

static void try_all(void) {
    EXPECT_EQUAL(pthread_mutex_trylock(&checked), 0);
    EXPECT_EQUAL(pthread_mutex_trylock(&recursive), 0);
    EXPECT_EQUAL(pthread_mutex_trylock(&sturdy), 0);
    EXPECT_EQUAL(pthread_rwlock_trywrlock(&written), 0);
}

static void *lock_all(coro *self) {
    try_all();
    return VALUE(coro_defer(self, unlock_all, VALUE(1)));
}

RULE(cleanup_unlocks, 0, "a cleanup releases the locks that the body took, however it ends") {
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    EXPECT_EQUAL(pthread_mutex_init(&sturdy, &robust), 0);
    for (int ending = 0; ending < ENDINGS; ending++) {
        trail = 0;
        coro *c = performer(NULL);
        EXPECT_YIELD(c, lock_all, true);
        end_and_free(c, ending);
        try_all();
        unlock_all(VALUE(2));
        EXPECT_EQUAL(trail, 12);
    }
}

static __thread int mark;
static pthread_key_t last_key;

static void expect_marks(void *thread) {
    EXPECT(errno == EDOM && mark == 7 && pthread_equal(pthread_self(), (pthread_t)thread));
    leave_digit(VALUE(2));
}

static void *leave_marks(coro *self) {
    EXPECT_EQUAL(pthread_setspecific(last_key, VALUE(3)), 0);
    EXPECT(coro_defer(self, expect_marks, (void *)pthread_self()));
    with_cleanup(self, 1);
    mark = 7;
    errno = EDOM;
    return NULL;
}

RULE(cleanup_sees_its_own, 0, "it sees the body's thread-locals and errno, before destructors") {
    EXPECT_EQUAL(pthread_key_create(&last_key, leave_digit), 0);
    for (int ending = 0; ending < ENDINGS; ending++) {
        trail = 0;
        coro *c = performer(NULL);
        EXPECT_YIELD(c, leave_marks, NULL);
        end_and_free(c, ending);
        EXPECT_EQUAL(trail, 123);
    }
}

static void expect_fresh_and_mark(void *outsider) {
    EXPECT(!mark++ && !pthread_equal(pthread_self(), (pthread_t)outsider));
    EXPECT_EQUAL(pthread_setspecific(last_key, VALUE(1)), 0);
}

RULE(cleanup_alone, 0, "one that never started has an identity too, which the next does not get") {
    EXPECT_EQUAL(pthread_key_create(&last_key, leave_digit), 0);
    for (int i = 0; i < 4; i++) {
        coro *c = make(echo, STOP);
        EXPECT(coro_defer(c, expect_fresh_and_mark, (void *)pthread_self()));
        end_and_free(c, i % 2 ? RETURNS : IS_FREED);
    }
    EXPECT_EQUAL(trail, 1111);
}

static void expect_thread(void *thread) {
    EXPECT(pthread_equal(pthread_self(), (pthread_t)thread));
    leave_digit(VALUE(2));
}

RULE(cleanup_too_late, 0, "one that is registered after its end runs as whoever frees it") {
    coro *c = with_cleanup(performer(NULL), 1);
    EXPECT_RETURN(c, STOP, STOPPED);
    EXPECT(coro_defer(c, expect_thread, (void *)pthread_self()));
    coro_free(c);
    EXPECT_EQUAL(trail, 12);
}

static void exit_half_way(void *digit) {
    pthread_cleanup_push(leave_digit, digit);
    pthread_exit(NULL);
    pthread_cleanup_pop(false);
}

RULE(cleanup_exits, 0, "pthread_exit in a cleanup ends only that cleanup") {
    for (int ending = 0; ending < ENDINGS; ending++) {
        trail = 0;
        coro *c = with_cleanup(performer(NULL), 3);
        EXPECT(coro_defer(c, exit_half_way, VALUE(2)) && coro_defer(c, exit_half_way, VALUE(1)));
        end_and_free(c, ending);
        EXPECT_EQUAL(trail, 123);
    }
}

static void expect_running(void *c) {
    EXPECT(coro_status(c) == CORO_RUNNING && !coro_is_being_freed(c));
    with_cleanup(c, 1);
}

RULE(cleanup_status, 0, "it counts as running meanwhile, and a cleanup may register another") {
    for (int ending = 0; ending < ENDINGS; ending++) {
        coro *c = performer(NULL);
        EXPECT(coro_defer(c, expect_running, c));
        end_and_free(c, ending);
    }
    EXPECT_EQUAL(trail, 111111);
}

static void *loop_on_chain(coro *self, void *depth) {
    void *item = NULL;
    coro *source;
    EXPECT(coro_defer(self, expect_thread, (void *)pthread_self()));
    if (!depth)
        return coro_yield(self, NULL);
    CORO_FOR_EACH_IN (self, item, source, make(loop_on_chain, NUMBER(depth) - 1)) {
        EXPECT(coro_defer(self, expect_thread, (void *)pthread_self()));
        coro_yield(self, item);
    }
    return NULL;
}

RULE(cleanup_of_sources, 0, "those of a loop's source have the source's identity") {
    coro *c = make(loop_on_chain, 2);
    EXPECT_YIELD(c, 0, NULL);
    coro_free(c);
    EXPECT_EQUAL(trail, 22222);
}

static void use_some_stack(void *unused) {
    volatile bool some[1024];
    for (size_t i = 0; i < sizeof some; i++)
        some[i] = !unused;
}

RULE(many_cleanups, 0, "each has as much stack as the first") {
    coro *c = with_cleanup(performer(&(coro_options){.stack_size = 16 << 10}), 1);
    for (int i = 0; i < 2000; i++)
        EXPECT(coro_defer(c, use_some_stack, NULL));
    coro_free(c);
    EXPECT_EQUAL(trail, 1);
}

static void yield_in_cleanup(void *self) {
    coro_yield(self, NULL);
}

MISUSE(cleanup_yields, 0, "not the running coroutine", "a cleanup that yields is stopped") {
    coro *c = performer(NULL);
    EXPECT(coro_defer(c, yield_in_cleanup, c));
    coro_free(c);
}
#endif
