/* Making and freeing a coroutine. */
#include "../backend/storage.h"
#include "../coro.h"
#include "cleanup.h"

#include <errno.h>

__attribute__((cold)) static coro *fail(int error) {
    coro_errno = error;
    return NULL;
}

static int check_options(const coro_options *options) {
    if ((options->migrates && !CORO_HAS(CORO_MIGRATES)) ||
        (options->own_fp_mode && !CORO_HAS(CORO_OWN_FP)))
        return ENOTSUP;
    return options->stack_size > CORO_MAX_STACK_SIZE ? ENOMEM : 0;
}

CORO_INLINE coro *make(coro_thread *here, coro_body *body, void *arg, const coro_options *options) {
    coro_bounds stack = {NULL, options->stack_size ? options->stack_size : CORO_DEFAULT_STACK_SIZE};
    coro *c = coro_block_take(here, &stack);
    if (!c)
        return fail(ENOMEM);
    c->cleanups = NULL;
    coro_set_migrates(c, options->migrates);
    coro_start_fp_mode(c, options->own_fp_mode);
    c->state = options->migrates ? CORO_STATE_MIGRANT
                                 : here->serial | (coro_owns_fp_mode(c) ? CORO_TAG_OWNED_FP : 0);
    int error = coro_family_make(c, body, arg, stack);
    if (error) {
        coro_block_give(c);
        return fail(error);
    }
    CORO_MAKE_FIBER(c, stack);
    return c;
}

static const coro_options defaults;

__attribute__((noinline)) static coro *check_and_make(coro_body *body, void *arg,
                                                      const coro_options *options) {
    coro_thread *here = coro_here();
    int error = body ? check_options(options) : EINVAL;
    if (!error && CORO_UNLIKELY(!here->enrolled))
        error = coro_thread_enrol();
    return error ? fail(error) : make(here, body, arg, options);
}

/* In the usual case the options fold away, and nothing is called or pushed. */
coro *coro_new(coro_body *body, void *arg, const coro_options *options) {
    coro_thread *here = coro_here();
    if (CORO_LIKELY(!options && body && here->enrolled &&
                    coro_block_at_hand(here, CORO_DEFAULT_STACK_SIZE)))
        return make(here, body, arg, &defaults);
    return check_and_make(body, arg, options ? options : &defaults);
}

coro_state coro_status(const coro *c) {
    uintptr_t state = __atomic_load_n(&c->state, __ATOMIC_ACQUIRE);
    if (state == CORO_STATE_DONE)
        return CORO_DONE;
    if (coro_state_is_running(state))
        return CORO_RUNNING;
    return coro_family_has_started(c) ? CORO_SUSPENDED : CORO_NEW;
}

/* Where a context can only end by returning, it is woken to jump past the rest of its body. */
static void stop_half_way(coro *c, uintptr_t idle) {
    if (!CORO_HAS(CORO_MIGRATES) && (uintptr_t)coro_state_pointer(idle) != coro_thread_serial())
        coro_fatal("this backend cannot free an unfinished coroutine from another thread");
    if (!coro_here()->enrolled && coro_thread_enrol() != 0)
        coro_fatal("out of memory while readying a thread to free a coroutine");
    coro_set_state(c, CORO_STATE_ABANDONED);
    coro_switch_in(c, NULL);
}

static inline void destroy(coro *c) {
    CORO_FIBER(destroy, c);
    coro_context_destroy(&c->context);
    if (!CORO_GIVES_BLOCK)
        coro_block_give(c);
}

__attribute__((noinline)) static void free_unfinished(coro *c, uintptr_t state) {
    if (state == CORO_STATE_MIGRANT)
        state = __atomic_exchange_n(&c->state, CORO_STATE_RUNNING, __ATOMIC_ACQUIRE);
    if (coro_state_is_running(state))
        coro_fatal("freeing a coroutine that is running");
    coro_set_state(c, CORO_STATE_RUNNING);
    coro_run_cleanups(c);
    if (CORO_MUST_FINISH && state != CORO_STATE_DONE)
        stop_half_way(c, state);
    destroy(c);
}

void coro_free(coro *c) {
    if (!c)
        return;
    uintptr_t state = __atomic_load_n(&c->state, __ATOMIC_ACQUIRE);
    if (state == CORO_STATE_DONE && !c->cleanups)
        destroy(c);
    else
        free_unfinished(c, state);
}

coro_bounds coro_stack_bounds(const coro *c) {
    return coro_bounds_of(c);
}
