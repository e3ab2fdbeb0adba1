/* Completes a backend. For each option, this declares what the backend supplies or stands in for
   it, so that the core can call the same things whatever the options. */
#include "block.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifndef CORO_BACKEND_INLINE
/* Returns 0 or an errno value. stack.low is NULL unless CORO_BACKEND_POOLED_STACK is defined. */
int coro_context_make(coro_context *context, coro_bounds stack);
void coro_context_resume(coro_context *context);
void coro_context_suspend(coro_context *context);
void coro_context_destroy(coro_context *context);
/* With CORO_BACKEND_TRANSFERS: `to` runs, and its next suspend goes to from's resumer. */
void coro_context_transfer(coro_context *from, coro_context *to);
#endif

/* With CORO_BACKEND_THREAD_SETUP: before a thread's first coroutine, and at its exit. */
int coro_context_thread_start(void);
void coro_context_thread_end(void);
/* With CORO_BACKEND_KNOWS_BOUNDS. */
coro_bounds coro_context_bounds(const coro_context *context);

/* With CORO_BACKEND_MEASURES_STACKS; see stack/used.h. */
size_t coro_context_stack_used(const coro_context *context);
/* With CORO_BACKEND_FINDS_OVERFLOWS, in a signal handler: the running coroutine, or NULL, and the
   size that it was promised. Its bounds have a guard of CORO_GUARD_SIZE below them. */
const coro *coro_context_running(size_t *stack_size);

/* With CORO_BACKEND_TRIMS. */
void coro_context_trim(void);

/* Ends the running coroutine for coro_free, by unwinding it or by a jump. */
__attribute__((noreturn, cold)) void coro_abandon(coro *self, void *order);
__attribute__((noreturn)) void coro_family_quit(coro *self);

#ifdef __cplusplus
}
#endif

#ifdef CORO_BACKEND_THREAD_SETUP
#define CORO_SETS_UP_THREADS 1
#else
#define CORO_SETS_UP_THREADS 0
#endif

/* Has the next switch in lead to coro_abandon, and returns the value to send. */
#ifndef CORO_BACKEND_REDIRECTS
#define coro_context_redirect(context, order) (order)
#endif

/* A backend may define this. It comes before a yield's check of `self`, and may only read. */
#ifndef coro_context_about_to_leave
#define coro_context_about_to_leave(context) ((void)0)
#endif

#ifdef CORO_BACKEND_TRIMS
#define CORO_TRIMS 1
#else
#define CORO_TRIMS 0
#endif

#ifdef CORO_BACKEND_POOLED_STACK
#define CORO_POOLS_STACKS 1
#else
#define CORO_POOLS_STACKS 0
#endif

#if defined CORO_BACKEND_BORROWS_STACKS || defined CORO_BACKEND_FINDS_OVERFLOWS
#define CORO_NAMES_OVERFLOWS 1
#else
#define CORO_NAMES_OVERFLOWS (CORO_POOLS_STACKS || !CORO_HAS(CORO_STACK))
#endif

/* A backend that releases its own blocks also ends the coroutines that a thread dies in. */
#ifdef CORO_BACKEND_GIVES_BLOCK
#define CORO_GIVES_BLOCK 1
#define coro_maker(c) 0
#define coro_set_maker(c, serial) ((void)0)
#else
#define CORO_GIVES_BLOCK 0
#define coro_maker(c) ((c)->maker)
#define coro_set_maker(c, serial) ((c)->maker = (serial))
#endif

CORO_INLINE coro_bounds coro_bounds_of(const coro *c) {
#if defined CORO_BACKEND_POOLED_STACK
    coro_bounds bounds = {(char *)c - c->stack_size, c->stack_size};
#elif defined CORO_BACKEND_KNOWS_BOUNDS
    coro_bounds bounds = coro_context_bounds(&c->context);
#else
    coro_bounds bounds = {NULL, 0};
    (void)c;
#endif
    return bounds;
}

#ifndef CORO_BACKEND_PASSES_VALUES
CORO_INLINE void *coro_context_enter(coro_context *context, void *value) {
    coro_of(context)->value = value;
    coro_context_resume(context);
    return coro_of(context)->value;
}

CORO_INLINE void *coro_context_leave(coro_context *context, void *value) {
    coro_of(context)->value = value;
    coro_context_suspend(context);
    return coro_of(context)->value;
}
#endif

/* Sanitizers are told of resumes and yields only, so under them a transfer is made of those. */
#if defined CORO_BACKEND_TRANSFERS && !defined CORO_SANITIZED
#define CORO_TRANSFERS_DIRECTLY 1
#ifndef CORO_BACKEND_PASSES_VALUES
/* An enter from which `*last`, not `context`, may be the one to come back. */
CORO_INLINE void *coro_context_enter_chain(coro_context *context, void *value, coro **last) {
    coro_of(context)->value = value;
    coro_context_resume(context);
    return (*last)->value;
}

CORO_INLINE void *coro_context_hand_over(coro_context *from, coro_context *to, void *value) {
    coro_of(to)->value = value;
    coro_context_transfer(from, to);
    return coro_of(from)->value;
}
#endif
#else
#define CORO_TRANSFERS_DIRECTLY 0
#define coro_context_enter_chain(context, value, last) (__builtin_unreachable(), (value))
#define coro_context_hand_over(from, to, value) (__builtin_unreachable(), (value))
#endif

#if CORO_HAS(CORO_MIGRATES)
#define coro_migrates(c) ((c)->migrates)
#define coro_set_migrates(c, on) ((c)->migrates = (on))
#else
#define coro_migrates(c) false
#define coro_set_migrates(c, on) ((void)0)
#endif

#ifdef CORO_SWAPS_FP_MODE
#define coro_owns_fp_mode(c) ((c)->owns_fp_mode)

CORO_INLINE void coro_start_fp_mode(coro *c, bool own) {
    c->owns_fp_mode = own;
    if (own)
        coro_fp_mode_save(&c->fp_mode);
}

CORO_INLINE void coro_exchange_fp_mode(coro *c, bool entering) {
    if (CORO_UNLIKELY(c->owns_fp_mode))
        coro_fp_mode_exchange(entering ? &c->resumers_fp_mode : &c->fp_mode,
                              entering ? &c->fp_mode : &c->resumers_fp_mode);
}
#else
#define coro_owns_fp_mode(c) false
#define coro_start_fp_mode(c, own) ((void)0)
#define coro_exchange_fp_mode(c, entering) ((void)0)
#endif
