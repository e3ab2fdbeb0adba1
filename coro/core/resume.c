/* What a resume does beyond a plain yield: options, transfers, the end of a body, and misuse. */
#include "cleanup.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

void coro_fatal(const char *cause) {
    struct iovec line[] = {{"coro: ", 6}, {(void *)cause, strlen(cause)}, {"\n", 1}};
    (void)!writev(STDERR_FILENO, line, 3);
    abort();
}

void coro_refuse_self(void) {
    coro_fatal("yield or transfer with a `self` that is not the running coroutine");
}

/* Out of line, so that the usual claim needs no frame. */
__attribute__((noinline, cold)) static coro *claim_unusually(coro *c, uintptr_t state) {
    if (state == CORO_STATE_DONE || (coro_state_is_running(state) && coro_is_stranded(c, state)))
        return NULL;
    if (coro_state_is_running(state))
        coro_fatal("resuming a coroutine that is running");
    if (state != CORO_STATE_MIGRANT)
        coro_fatal("resuming a coroutine from another thread; make it with `migrates`");
    if (!coro_here()->enrolment && coro_thread_enrol() != 0)
        coro_fatal("out of memory while readying a thread to resume a coroutine");
    return coro_resume_claim(c);
}

__attribute__((noinline)) static coro *enter_with_exceptions(coro *c) {
    coro_exchange_exceptions_now(c);
    return c;
}

CORO_INLINE bool claim_migrant(coro *c, uintptr_t *state, uintptr_t serial) {
    return __atomic_compare_exchange_n(&c->state, state, serial | CORO_STATE_RUNNING, false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);
}

coro *coro_resume_claim(coro *c) {
    uintptr_t state = __atomic_load_n(&c->state, __ATOMIC_ACQUIRE), serial = coro_thread_serial();
    /* Asked first, because nothing after an atomic claim can overlap with it. */
    bool may_throw = coro_process_may_throw();
    if (state == CORO_STATE_MIGRANT) {
        if (CORO_UNLIKELY(!coro_here()->enrolment) ||
            CORO_UNLIKELY(!claim_migrant(c, &state, serial)))
            return claim_unusually(c, state);
    } else if (CORO_LIKELY((state ^ serial) <= CORO_TAG_OWNED_MORE)) {
        coro_set_state(c, serial | CORO_STATE_RUNNING);
    } else {
        return claim_unusually(c, state);
    }
    coro_exchange_fp_mode(c, true);
    return CORO_UNLIKELY(may_throw) && coro_has_exceptions(c) ? enter_with_exceptions(c) : c;
}

/* Only the resumer publishes a coroutine, so no other thread can take it in mid-switch. */
static inline void publish(coro *c, uintptr_t state) {
    __atomic_store_n(&c->state, state, __ATOMIC_RELEASE);
}

CORO_INLINE coro_step record_yield(coro *c, void *value, bool keeps_exceptions) {
    uintptr_t tag = coro_owns_fp_mode(c) || keeps_exceptions ? CORO_TAG_OWNED_MORE : 0;
    publish(c, coro_migrates(c) ? CORO_STATE_MIGRANT : coro_thread_serial() | tag);
    return (coro_step){value, false};
}

CORO_INLINE coro_step record_return(coro *c, void *value) {
    publish(c, CORO_STATE_DONE);
    return (coro_step){value, true};
}

static void refuse_finished_target(bool finished) {
    if (finished)
        coro_fatal("transferring to a coroutine that has finished");
}

/* Runs `*c`, which may then transfer directly. Leaves in `*c` the coroutine that came back. */
static inline void *run_target(coro **c, void *sent) {
    if (!CORO_TRANSFERS_DIRECTLY || coro_state_of(*c) != coro_thread_serial() ||
        coro_has_exceptions_to_exchange(*c)) {
        refuse_finished_target(!coro_resume_claim(*c));
        void *value = coro_switch_in(*c, sent);
        coro_exchange_fp_mode(*c, false);
        return value;
    }
    _Alignas(CORO_STATE_TAGS + 1) coro *last = *c;
    coro_set_state(last, (uintptr_t)&last | CORO_TAG_IN_CHAIN);
    coro *token = coro_family_entering(last);
    void *value = coro_context_enter_chain(&last->context, sent, &last);
    coro_family_left(token);
    *c = last;
    return value;
}

__attribute__((noinline)) static coro_step finish_unusually(coro *c, void *value) {
    for (;;) {
        coro_exchange_exceptions(c);
        uintptr_t state = coro_state_of(c);
        if (state == CORO_STATE_RETURNED) {
            /* A cleanup, too, may end the thread. */
            coro_set_state(c, coro_thread_serial() | CORO_STATE_RUNNING);
            coro_run_cleanups(c);
            return record_return(c, value);
        }
        coro_step step = record_yield(c, value, coro_keeps_exceptions(c));
        if ((state & CORO_STATE_TAGS) != CORO_TAG_HANDING_OVER)
            return step;
        c = coro_state_pointer(state);
        value = run_target(&c, value);
    }
}

coro_step coro_resume_finish(coro *c, void *value) {
    coro_exchange_fp_mode(c, false);
    uintptr_t state = coro_state_of(c);
    /* With no cleanups, it keeps no exceptions either. */
    if (CORO_LIKELY(state == CORO_STATE_RETURNED) && CORO_LIKELY(!c->cleanups))
        return record_return(c, value);
    if (CORO_LIKELY((state & CORO_STATE_TAGS) == CORO_STATE_RUNNING) &&
        !coro_has_exceptions_to_exchange(c))
        return record_yield(c, value, false);
    return finish_unusually(c, value);
}

void coro_ask_resumer_to_transfer(coro *self, coro *to) {
    uintptr_t state = coro_state_of(to);
    if (coro_state_is_running(state) && !coro_is_stranded(to, state))
        coro_fatal("transferring to a coroutine that is running");
    refuse_finished_target(state == CORO_STATE_DONE);
    coro_set_state(self, (uintptr_t)to | CORO_TAG_HANDING_OVER);
}
