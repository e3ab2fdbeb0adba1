/* Where each coroutine is a thread, that thread outlives the body to run the cleanups. The resumer
   still goes through the list, and hands them over one at a time. */
#include "../core/cleanup.h"

#ifdef CORO_LINGERS
#include <setjmp.h>

typedef struct {
    void (*run)(void *arg);
    void *arg;
} handed_cleanup;

static bool has_deferred(const coro *c) {
    const coro_cleanup *entry = c->cleanups;
    while (entry && entry->kind != CORO_DEFERRED)
        entry = entry->older;
    return entry;
}

static void jump_back(void *to) {
    _longjmp(*(jmp_buf *)to, 1);
}

/* As in the body, pthread_exit must not leave the resumer waiting. */
static void run_to_any_end(const handed_cleanup *cleanup) {
    jmp_buf after;
    pthread_cleanup_push(jump_back, &after);
    if (!_setjmp(after))
        cleanup->run(cleanup->arg);
    pthread_cleanup_pop(false);
}

void coro_linger(coro *self) {
    while ((self->lingers = has_deferred(self))) {
        /* A request that the body never met would cut a cleanup short. */
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &(int){0});
        const handed_cleanup *cleanup = coro_switch_out(self, self->value);
        coro_here()->current = NULL; /* so that a yield is refused */
        run_to_any_end(cleanup);
    }
}

void coro_run_cleanup_on_its_thread(coro *c, void (*run)(void *arg), void *arg) {
    if (c->lingers)
        coro_switch_in(c, &(handed_cleanup){run, arg});
    else
        run(arg);
}
#endif
