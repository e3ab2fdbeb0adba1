/* A mutex belongs to a thread, and knows nothing of coroutines. */
#include "probe.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t mutex;

static void make_mutex(int type) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type);
    PROBE_SET_UP(pthread_mutex_init(&mutex, &attributes) == 0);
}

static int lock_result = -1, unlock_result = -1;

static void *hold_across_yield(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    lock_result = pthread_mutex_trylock(&mutex);
    CORO_YIELD(self, NULL);
    unlock_result = pthread_mutex_unlock(&mutex);
    CORO_END(arg);
}

PROBE("lock-yield", .group = "locks", .checks = PROBE_LANGUAGE_HAZARD, .situation = PROBE_STAYING,
      .symptom = "a mutex held across a yield does not exclude",
      .property = "A mutex held across a yield still keeps other coroutines out.",
      .advice = "Unlock before yielding. On one thread a recursive mutex lets the next coroutine "
                "in, and any other kind deadlocks.") {
    make_mutex(PTHREAD_MUTEX_RECURSIVE);
    coro_resume(probe_new(hold_across_yield, NULL), NULL);
    PROBE_SET_UP(lock_result == 0);
    lock_result = -1;
    coro_resume(probe_new(hold_across_yield, NULL), NULL);
    if (lock_result == 0)
        probe_fail("two coroutines held one recursive mutex at once");
    PROBE_SET_UP(lock_result == EBUSY);
    probe_pass("the second coroutine found the mutex taken");
}

PROBE("lock-migrate", .group = "locks", .needs = CORO_MIGRATES, .checks = PROBE_LANGUAGE_HAZARD,
      .situation = PROBE_MOVING, .symptom = "a mutex locked before a move cannot be unlocked",
      .property = "A mutex locked before a move to another thread can be unlocked after it.",
      .advice = "Unlock before yielding, or use a semaphore, which has no owner.") {
    make_mutex(PTHREAD_MUTEX_ERRORCHECK);
    coro *c = probe_new_migrant(hold_across_yield, NULL);
    probe_resume_on(0, c);
    PROBE_SET_UP(lock_result == 0);
    PROBE_SET_UP(probe_resume_on(1, c).done);
    if (unlock_result != 0)
        probe_fail("pthread_mutex_unlock said: %s", strerror(unlock_result));
    probe_pass("it was unlocked by the thread that had locked it");
}

static void *wait_for_mutex(void *unused) {
    PROBE_SET_UP(pthread_mutex_lock(&mutex) == 0);
    probe_pass("the waiting thread got it");
    return unused;
}

/* In glibc and in musl, one of the mutex's first words is the kernel's, which marks a waiter. */
static bool has_waiter(void) {
    const int *words = (const int *)(void *)&mutex;
    return (__atomic_load_n(&words[0], __ATOMIC_RELAXED) |
            __atomic_load_n(&words[1], __ATOMIC_RELAXED)) < 0;
}

static void *hand_to_waiter(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    pthread_t waiter;
    PROBE_SET_UP(pthread_mutex_lock(&mutex) == 0);
    PROBE_SET_UP(pthread_create(&waiter, NULL, wait_for_mutex, NULL) == 0);
    while (!has_waiter())
        usleep(100);
    int error = pthread_mutex_unlock(&mutex);
    if (error)
        probe_fail("pthread_mutex_unlock said: %s", strerror(error));
    probe_watch_for_deadlock();
    pthread_join(waiter, NULL);
    CORO_END(arg);
}

PROBE("lock-inherit", .group = "locks", .checks = PROBE_LANGUAGE_HAZARD, .situation = PROBE_STAYING,
      .symptom = "priority-inheriting mutexes do not work", .stop_is_a_limit = true,
      .property = "A coroutine can pass a priority-inheriting mutex to a thread that waits for it.",
      .advice = "Use an ordinary mutex, or another backend.") {
    coro *c = probe_new(hand_to_waiter, NULL);
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    int error = pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    if (error)
        probe_verdict("refused", "pthread_mutexattr_setprotocol said: %s", strerror(error));
    if (pthread_mutex_init(&mutex, &attributes) != 0)
        probe_skip("this kernel has no such mutexes");
    coro_resume(c, NULL);
}
