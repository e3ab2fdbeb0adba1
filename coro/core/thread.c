/* A thread's first use of coroutines, its exit, and fork. */
#include "cleanup.h"
#include "process.h"

#include <errno.h>
#include <stdlib.h>

CORO_DEFINE_SHARED(process, coro_process_state)
CORO_DEFINE_SHARED_TLS(thread, coro_thread)

#define FIRST_ROUND ((void *)1)
#define SECOND_ROUND ((void *)2)

static void list(coro_enrolment *own) {
    own->link = &coro_process.threads;
    own->next = *own->link;
    if (own->next)
        own->next->link = &own->next;
    *own->link = own;
    coro_process.thread_count++;
}

static void leave(coro_thread *here) {
    coro_enrolment *own = here->enrolment;
    coro_overflow_unwatch_thread(own->signal_stack);
    coro_lock();
    *own->link = own->next;
    if (own->next)
        own->next->link = own->link;
    coro_process.thread_count--;
    coro_pool_thread_left(&own->caches);
    coro_unlock();
    here->enrolment = NULL;
    if (own->spare_cleanup)
        coro_cleanup_discard(own->spare_cleanup);
    free(own);
}

static void at_thread_exit(void *round) {
    coro_thread *here = coro_here();
    here->current = NULL; /* it may have ended inside a coroutine */
    /* The program's own destructors may still use coroutines, so wait until they have all run. */
    if (round == FIRST_ROUND && pthread_setspecific(coro_process.exit_key, SECOND_ROUND) == 0)
        return;
    if (!here->enrolment)
        return;
    if (CORO_SETS_UP_THREADS)
        coro_context_thread_end();
    leave(here);
    if (CORO_SETS_UP_THREADS) /* what its coroutines ran on has gone, so it owns them no longer */
        here->serial = here->plain_serial = 0;
    coro_heap_settle();
}

/* The program's own fork handlers may run between these, and may make and free coroutines. */
static void before_fork(void) {
    pthread_mutex_lock(&coro_process.lock);
    *coro_forking() = true;
}

static void after_fork(void) {
    *coro_forking() = false;
    pthread_mutex_unlock(&coro_process.lock);
}

/* The other threads are gone, and new ones will reuse their thread-locals' memory. */
static void in_child(void) {
    coro_pool_forked();
    /* A coroutine with thread-locals of its own has forked. It only borrowed its enrolment. */
    if (coro_here()->enrolment && coro_here()->enrolment->thread != coro_here())
        coro_here()->enrolment = NULL;
    coro_process.thread_count = coro_here()->enrolment ? 1 : 0;
    for (coro_enrolment *each = coro_process.threads; each; each = each->next) {
        if (each != coro_here()->enrolment) {
            coro_pool_detach(&each->caches);
            each->thread = NULL;
            each->serial = 0;
        }
    }
    after_fork();
}

static void set_up_process(void) {
    coro_process.layout = coro_layout;
    coro_process.exit_key_error = pthread_key_create(&coro_process.exit_key, at_thread_exit);
    pthread_atfork(before_fork, after_fork, in_child);
}

void coro_lock(void) {
    pthread_once(&coro_process.set_up, set_up_process);
    if (!*coro_forking())
        pthread_mutex_lock(&coro_process.lock);
}

void coro_unlock(void) {
    if (!*coro_forking())
        pthread_mutex_unlock(&coro_process.lock);
}

/* A plugin can hide its copy of the library from the rest. Starting from an address keeps its
   serials apart from theirs, so that it still refuses their coroutines. */
static uintptr_t next_serial(void) {
    uintptr_t first = (uintptr_t)&coro_process << (sizeof(uintptr_t) == 8 ? 16 : 0), serial;
    do {
        if (!(coro_process.serials_used += CORO_STATE_TAGS + 1))
            coro_fatal("too many threads have used coroutines");
        serial = first + coro_process.serials_used;
    } while (serial < CORO_LEAST_SERIAL);
    return serial;
}

static int watch_exit(void) {
    pthread_once(&coro_process.set_up, set_up_process);
    if (coro_process.exit_key_error)
        return coro_process.exit_key_error;
    pthread_key_t key = coro_process.exit_key;
    return pthread_getspecific(key) ? 0 : pthread_setspecific(key, FIRST_ROUND);
}

__attribute__((noinline)) int coro_thread_enrol(void) {
    coro_thread *here = coro_here();
    int error = watch_exit();
    if (error)
        return error;
    coro_enrolment *own = calloc(1, sizeof *own);
    if (!own)
        return ENOMEM;
    own->thread = here;
    here->enrolment = own;
    coro_runtime_look();

    coro_lock();
    if (!here->serial)
        here->serial = next_serial();
    own->serial = here->serial;
    list(own);
    coro_runtime_thread_came(here);
    coro_pool_thread_came(&own->caches);
    coro_unlock();

    if (CORO_NAMES_OVERFLOWS)
        error = coro_overflow_watch_thread(&own->signal_stack);
    if (CORO_SETS_UP_THREADS && !error)
        error = coro_context_thread_start();
    if (error)
        leave(here);
    return error;
}

void coro_thread_stand_for(uintptr_t serial) {
    coro_thread *here = coro_here();
    coro_lock();
    here->serial = serial;
    here->plain_serial = here->plain_serial ? serial : 0;
    coro_unlock();
}

bool coro_thread_lives(uintptr_t serial) {
    if (serial == coro_thread_serial())
        return true;
    coro_lock();
    coro_enrolment *each = coro_process.threads;
    while (each && each->serial != serial)
        each = each->next;
    coro_unlock();
    return each;
}

/* A switch records nothing of this, so it is worked out only when someone asks. */
bool coro_is_stranded(const coro *c, uintptr_t state) {
    if (CORO_MUST_FINISH)
        return false;
    uintptr_t tag = state & CORO_STATE_TAGS, runner = 0;
    if (state == CORO_STATE_RUNNING || tag == CORO_TAG_IN_CHAIN)
        runner = coro_maker(c);
    else if (tag == CORO_STATE_RUNNING && state > CORO_LEAST_SERIAL)
        runner = state - tag;
    (void)c;
    return runner && !coro_thread_lives(runner);
}

__attribute__((noinline)) int *coro_errno_address(void) {
    int *address = &errno;
    __asm__ volatile("" : "+r"(address));
    return address;
}

__attribute__((noinline)) pthread_t coro_thread_self(void) {
    __asm__ volatile("");
    return pthread_self();
}
