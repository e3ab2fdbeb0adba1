/* One coroutine interface over many ways of switching. docs/interface.md is the reference. */
#ifndef CORO_H
#define CORO_H

#include "core/switch.h"
#include "tools/backend_note.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void *value;
    bool done;
} coro_step;

/* Zero, or a NULL pointer to it, gives the defaults. */
typedef struct {
    size_t stack_size;
    bool migrates;
    bool own_fp_mode;
} coro_options;

typedef enum { CORO_NEW, CORO_SUSPENDED, CORO_RUNNING, CORO_DONE } coro_state;

/* Runs nothing. On failure returns NULL and sets errno. */
coro *coro_new(coro_body *body, void *arg, const coro_options *options);

/* The yielded value, or the returned one with `done` set. The first `sent` is dropped. */
#if defined __cpp_impl_coroutine && !defined __clang__ /* g++ has a built-in of this name */
#define coro_resume coro_resume_inline
#endif
CORO_INLINE coro_step coro_resume(coro *c, void *sent);

/* Returns what the next resume sent. */
CORO_INLINE void *coro_yield(coro *self, void *value);

/* `to` takes self's place, resumer included. Returns what self is next sent. */
CORO_INLINE void *coro_transfer(coro *self, coro *to, void *value);

/* A hint that `c` will be resumed soon. It reads nothing, so `c` may be in any state, or NULL. */
CORO_INLINE void coro_prefetch(const coro *c) {
    coro_context_prefetch((const coro_context *)(const void *)c);
}

coro_state coro_status(const coro *c);

/* In any state but running, from any thread. Unwinds what is built with exceptions, then runs the
   cleanups that are left. NULL is ignored. */
void coro_free(coro *c);

/* True in a destructor or a handler that coro_free is running. A yield there returns NULL at once.
 */
static inline bool coro_is_being_freed(const coro *self) {
    return coro_state_of(self) == CORO_STATE_UNWINDING;
}

/* Has cleanup(arg) run once, last registered first, when `c` finishes or is freed. `arg` must
   outlive the body's locals. Out of memory, it registers nothing and returns false. */
bool coro_defer(coro *c, void (*cleanup)(void *arg), void *arg);

/* The memory that c's stack may use; {NULL, 0} where there is none or the backend cannot tell. */
coro_bounds coro_stack_bounds(const coro *c);

/* The deepest that `c` has gone, in bytes, rounded up to a page boundary; 0 if the backend cannot
   tell. A program that contains a call pays a system call in each coro_new. */
CORO_INLINE size_t coro_stack_used(const coro *c);

/* Gives every idle stack back to the system. */
void coro_trim(void);

/* The rest of this file is how the inline functions work. */

/* NULL if it has finished. Handing `c` back spares the caller a register to keep it in. */
coro *coro_resume_claim(coro *c) CORO_SAME_BUILD(coro_resume_claim);
coro_step coro_resume_finish(coro *c, void *value);
__attribute__((noreturn, cold)) void coro_refuse_self(void) CORO_SAME_BUILD(coro_refuse_self);
void coro_ask_resumer_to_transfer(coro *self, coro *to);
size_t coro_measure_stack(const coro *c);

#ifdef __cplusplus
}
#endif

CORO_INLINE coro_step coro_resume(coro *c, void *sent) {
    coro_step step = {NULL, true};
    if (CORO_LIKELY(coro_state_of(c) == coro_inline_serial() && coro_exceptions_allow_inline()))
        coro_set_state(c, CORO_STATE_RUNNING);
    else if (!(c = coro_resume_claim(c)))
        return step;
    step.value = coro_switch_in(c, sent);
    step.done = false;
    if (CORO_UNLIKELY(coro_state_of(c) != CORO_STATE_RUNNING || !coro_exceptions_allow_inline()))
        return coro_resume_finish(c, step.value);
    coro_set_state(c, coro_thread_serial());
    return step;
}

CORO_INLINE void coro_check_self(bool is_current) {
    if (CORO_UNLIKELY(!is_current))
        coro_refuse_self();
}

CORO_INLINE void *coro_yield(coro *self, void *value) {
    coro_context_about_to_leave(&self->context);
    coro_check_self(coro_family_is_current(self));
    return coro_switch_out(self, value);
}

/* A plain resume counts on the same coroutine coming back. So the first transfer under it goes by
   way of the resumer, which then waits for any coroutine, and the rest are direct. */
CORO_INLINE void *coro_transfer(coro *self, coro *to, void *value) {
    coro_check_self(coro_family_is_current(self));
    if (CORO_TRANSFERS_DIRECTLY) {
        uintptr_t chain = coro_state_of(self), serial = coro_inline_serial();
        if (CORO_LIKELY((chain & CORO_STATE_TAGS) == CORO_TAG_IN_CHAIN &&
                        coro_state_of(to) == serial && coro_exceptions_allow_inline())) {
            *(coro **)coro_state_pointer(chain) = to;
            coro_set_state(to, chain);
            coro_set_state(self, serial);
            coro_family_handing_over(to, serial);
            return coro_wake(self, coro_context_hand_over(&self->context, &to->context, value));
        }
    }
    coro_ask_resumer_to_transfer(self, to);
    return coro_switch_out(self, value);
}

/* Stacks must be clean from the first coro_new on. So each call that is compiled brings a
   constructor, and a program with none pays nothing. */
CORO_INLINE size_t coro_stack_used(const coro *c) {
    __asm__(".pushsection .init_array.00101, \"aw\", %%init_array\n"
            ".balign " CORO_QUOTE_VALUE(__SIZEOF_POINTER__) "\n"
                                                            ".dc.a coro_start_measuring_stacks\n"
                                                            ".popsection" ::);
    return coro_measure_stack(c);
}

#include "core/iterate.h"
#include "core/macros.h"

#endif
