/* Making and freeing a coroutine. */
#include "../backend/storage.h"
#include "abandon.h"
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

CORO_INLINE coro *make(coro_thread *here, coro *c, coro_bounds stack, coro_body *body, void *arg,
                       const coro_options *options) {
    uintptr_t serial = here->serial; /* a load between the stores would keep them from merging */
    c->cleanups = NULL;
    coro_set_maker(c, serial);
    coro_set_migrates(c, options->migrates);
    coro_start_fp_mode(c, options->own_fp_mode);
    c->state = options->migrates ? CORO_STATE_MIGRANT
                                 : serial | (coro_owns_fp_mode(c) ? CORO_TAG_OWNED_MORE : 0);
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
    if (!error && CORO_UNLIKELY(!here->enrolment))
        error = coro_thread_enrol();
    if (error || !here->enrolment)
        return fail(error);
    coro_bounds stack = {NULL, options->stack_size ? options->stack_size : CORO_DEFAULT_STACK_SIZE};
    coro *c = coro_block_take(here, &stack);
    return c ? make(here, c, stack, body, arg, options) : fail(ENOMEM);
}

/* In the usual case the options fold away, and nothing is called or pushed. */
coro *coro_new(coro_body *body, void *arg, const coro_options *options) {
    coro_thread *here = coro_here();
    coro_bounds stack = {NULL, CORO_DEFAULT_STACK_SIZE};
    coro *c;
    if (CORO_LIKELY(!options && body && here->enrolment &&
                    (c = coro_block_take_at_hand(here, &stack))))
        return make(here, c, stack, body, arg, &defaults);
    return check_and_make(body, arg, options ? options : &defaults);
}

coro_state coro_status(const coro *c) {
    uintptr_t state = __atomic_load_n(&c->state, __ATOMIC_ACQUIRE);
    if (coro_state_is_running(state))
        return coro_is_stranded(c, state) ? CORO_DONE : CORO_RUNNING;
    if (state == CORO_STATE_DONE)
        return CORO_DONE;
    return coro_family_has_started(c) ? CORO_SUSPENDED : CORO_NEW;
}

static const char *why_it_cannot_run_here(uintptr_t idle) {
    if (!CORO_HAS(CORO_MIGRATES) && (uintptr_t)coro_state_pointer(idle) != coro_thread_serial())
        return "this backend cannot free an unfinished coroutine from another thread";
    if (!CORO_HAS(CORO_NESTS) && coro_here()->current)
        return "this backend cannot resume a coroutine from inside another, even to free it";
    return NULL;
}

__attribute__((noinline)) static void stop_half_way(coro *c, uintptr_t idle) {
    bool unwinds = CORO_HAS(CORO_STACK) && coro_process_unwinds() && coro_family_has_started(c);
    if (!unwinds && !CORO_MUST_FINISH)
        return;
    const char *obstacle = why_it_cannot_run_here(idle);
    uintptr_t owner = (uintptr_t)coro_state_pointer(idle);
    /* A C program may have a C++ runtime only because its malloc does. And once the owner has gone,
       no thread could do better. */
    if (obstacle && !CORO_MUST_FINISH &&
        (!__atomic_load_n(&coro_process.runtime.expected, __ATOMIC_RELAXED) ||
         (owner && !coro_thread_lives(owner))))
        return;
    if (obstacle)
        coro_fatal(obstacle);
    if (!coro_here()->enrolment && coro_thread_enrol() != 0)
        coro_fatal("out of memory while readying a thread to free a coroutine");
    /* Its destructors may resume the coroutines that it made, so we stand for its thread. */
    uintptr_t ours = coro_thread_serial();
    bool stands_in = owner && owner != ours;
    if (stands_in)
        coro_thread_stand_for(owner);
    coro_end_half_way(c, unwinds);
    if (stands_in)
        coro_thread_stand_for(ours);
}

/* Leaves it with nothing more to run but its cleanups. */
static inline void stop(coro *c) {
    uintptr_t state = __atomic_load_n(&c->state, __ATOMIC_ACQUIRE);
    if (state == CORO_STATE_MIGRANT)
        state = __atomic_exchange_n(&c->state, CORO_STATE_ABANDONED, __ATOMIC_ACQUIRE);
    if (coro_state_is_running(state)) {
        if (!coro_is_stranded(c, state))
            coro_fatal("freeing a coroutine that is running");
    } else if (state != CORO_STATE_DONE &&
               (CORO_MUST_FINISH || (CORO_HAS(CORO_STACK) && coro_process_unwinds()))) {
        stop_half_way(c, state);
    }
    coro_set_state(c, CORO_STATE_RETURNED);
}

CORO_INLINE void destroy(coro *c) {
    CORO_FIBER(destroy, c);
    coro_context_destroy(&c->context);
    if (!CORO_GIVES_BLOCK)
        coro_block_give(c);
}

/* Loops over loops can be a million deep, so this does not recurse into their sources. A source's
   state holds the coroutine to go back to. */
__attribute__((noinline)) static void free_unfinished(coro *c) {
    stop(c);
    while (c) {
        coro *source = c->cleanups ? coro_run_cleanups_until_source(c) : NULL;
        if (source) {
            stop(source);
            coro_set_state(source, (uintptr_t)c | CORO_STATE_RETURNED);
            c = source;
        } else {
            coro *owner = coro_state_pointer(coro_state_of(c));
            destroy(c);
            c = owner;
        }
    }
    coro_family_freed();
}

void coro_free(coro *c) {
    if (CORO_UNLIKELY(!c))
        return;
    if (CORO_LIKELY(__atomic_load_n(&c->state, __ATOMIC_ACQUIRE) == CORO_STATE_DONE) &&
        CORO_LIKELY(!c->cleanups))
        destroy(c);
    else
        free_unfinished(c);
}

coro_bounds coro_stack_bounds(const coro *c) {
    return coro_bounds_of(c);
}

void coro_trim(void) {
    /* What a backend keeps for the calling thread exists only if that has run coroutines. */
    if (CORO_TRIMS && (coro_here()->enrolment || !CORO_HAS(CORO_SAME_THREAD)))
        coro_context_trim();
    coro_pool_trim();
    coro_heap_trim();
}
