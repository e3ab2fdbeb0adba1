/* A thread's first use of coroutines, and its exit. */
#include "../coro.h"
#include "../stack/overflow.h"
#include "../stack/pool.h"

#include <errno.h>

/* `used` because only inline assembly names it, which link-time optimisation cannot see. */
__attribute__((used, tls_model("initial-exec"))) __thread coro_thread coro_this_thread;

static pthread_key_t exit_key;
static int exit_key_error;
static char first_round, second_round;

static void at_thread_exit(void *round) {
    /* The program's own destructors may still use coroutines, so wait until they have all run. */
    if (round == &first_round && pthread_setspecific(exit_key, &second_round) == 0)
        return;
    coro_thread *here = coro_here();
    if (CORO_SETS_UP_THREADS) {
        if (here->enrolled)
            coro_context_thread_end();
        here->serial = 0; /* what its coroutines ran on has gone, so it owns them no longer */
    }
    here->enrolled = false;
    coro_overflow_unwatch_thread();
    coro_stack_cache_flush(here);
}

static void make_exit_key(void) {
    exit_key_error = pthread_key_create(&exit_key, at_thread_exit);
}

int coro_thread_watch_exit(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_exit_key);
    if (exit_key_error)
        return exit_key_error;
    return pthread_getspecific(exit_key) ? 0 : pthread_setspecific(exit_key, &first_round);
}

static uintptr_t next_serial(void) {
    static uintptr_t last;
    uintptr_t serial = __atomic_add_fetch(&last, CORO_STATE_TAGS + 1, __ATOMIC_RELAXED);
    if (!serial)
        coro_fatal("too many threads have used coroutines");
    return serial;
}

__attribute__((noinline)) int coro_thread_enrol(void) {
    coro_thread *here = coro_here();
    int error = coro_thread_watch_exit();
    if (CORO_USES_OUR_STACKS && !error)
        error = coro_overflow_watch_thread();
    if (CORO_SETS_UP_THREADS && !error)
        error = coro_context_thread_start();
    if (error)
        return error;
    if (!here->serial)
        here->serial = next_serial();
    here->enrolled = true;
    return 0;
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
