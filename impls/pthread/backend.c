#include "coro.h"

#include <sched.h>

#ifdef CORO_PTHREAD_SPREAD
static cpu_set_t allowed;

/* Before main, since a program that pins itself hides the other CPUs. */
__attribute__((constructor)) static void note_allowed_cpus(void) {
    sched_getaffinity(0, sizeof allowed, &allowed);
}

static void place(pthread_t thread) {
    int ours = sched_getcpu();
    for (int step = 1; step <= CPU_SETSIZE; step++) {
        int cpu = (ours + CPU_SETSIZE - step) % CPU_SETSIZE;
        if (CPU_ISSET(cpu, &allowed)) {
            cpu_set_t other;
            CPU_ZERO(&other);
            CPU_SET(cpu, &other);
            pthread_setaffinity_np(thread, sizeof other, &other);
            return;
        }
    }
}
#else
/* A new thread inherits its maker's CPUs, so under a pinned maker both are on one. */
static void place(pthread_t thread) {
    (void)thread;
}
#endif

/* Signals after unlocking: on one CPU the woken thread would otherwise run only to block again. */
static void give_turn(coro_context *context, bool to_coroutine) {
    pthread_mutex_lock(&context->lock);
    context->coroutines_turn = to_coroutine;
    pthread_mutex_unlock(&context->lock);
    pthread_cond_signal(&context->turn_changed);
}

static void await_turn(coro_context *context, bool as_coroutine) {
    pthread_mutex_lock(&context->lock);
    while (context->coroutines_turn != as_coroutine)
        pthread_cond_wait(&context->turn_changed, &context->lock);
    pthread_mutex_unlock(&context->lock);
}

/* Cancelled here, it would end out of turn and holding the lock. */
static void await_resume(coro_context *context) {
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    await_turn(context, true);
    pthread_setcancelstate(state, &state);
}

static void *thread_main(void *context) {
    await_resume(context);
    coro_context_main(context);
    give_turn(context, false);
    return NULL;
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    *context =
        (coro_context){.lock = PTHREAD_MUTEX_INITIALIZER, .turn_changed = PTHREAD_COND_INITIALIZER};
    int error = coro_start_thread(&context->thread, stack.size, thread_main, context);
    if (!error)
        place(context->thread);
    return error;
}

void coro_context_resume(coro_context *context) {
    give_turn(context, true);
    await_turn(context, false);
}

void coro_context_suspend(coro_context *context) {
    give_turn(context, false);
    await_resume(context);
}

void coro_context_destroy(coro_context *context) {
    pthread_join(context->thread, NULL);
    pthread_cond_destroy(&context->turn_changed);
    pthread_mutex_destroy(&context->lock);
}

coro_bounds coro_context_bounds(const coro_context *context) {
    return coro_thread_stack(context->thread);
}
