/* A coroutine's control block. It has only the fields that this backend needs. */
#include "../arch/fp_mode.h"
#include "../core/state.h"

#if defined CORO_SANITIZED && defined CORO_BACKEND_POOLED_STACK
#define CORO_FIBER(hook, c) coro_fiber_##hook(&(c)->fiber)
#define CORO_MAKE_FIBER(c, stack) coro_fiber_make(&(c)->fiber, stack)
#define CORO_HAS_FIBER
#else
#define CORO_MAKE_FIBER(c, stack) ((void)0)
#define CORO_FIBER(hook, c) ((void)0)
#endif

/* A program and the library must agree on a sanitizer that changes this block, or that has to see
   every access. Where they do not, the name of the missing symbol tells what the library lacks. */
#define CORO_NEEDS_BUILD(name, how) __asm__(#name "__needs_a_library_built_" how)
#if defined CORO_SANITIZED_THROUGHOUT
#define CORO_SAME_BUILD(name) CORO_NEEDS_BUILD(name, CORO_SANITIZED_THROUGHOUT)
#elif defined CORO_HAS_FIBER
#define CORO_SAME_BUILD(name) CORO_NEEDS_BUILD(name, "with_fsanitize_address")
#else
#define CORO_SAME_BUILD(name) CORO_NEEDS_BUILD(name, "without_a_sanitizer")
#endif

#if CORO_HAS(CORO_OWN_FP) && !defined CORO_BACKEND_SAVES_FP_MODE
#define CORO_SWAPS_FP_MODE
#endif

struct __attribute__((aligned(CORO_STATE_TAGS + 1))) coro {
    coro_context context;
    uintptr_t state;
#ifdef CORO_BACKEND_POOLED_STACK
    size_t stack_size; /* the stack ends where this block starts */
#endif
    struct coro_cleanup *cleanups;
    CORO_FAMILY_FIELDS
#ifndef CORO_BACKEND_PASSES_VALUES
    void *value; /* on its way across a switch */
#endif
#ifndef CORO_BACKEND_GIVES_BLOCK
    uintptr_t maker; /* a thread's serial */
#endif
#if CORO_HAS(CORO_MIGRATES)
    bool migrates;
#endif
#ifdef CORO_SWAPS_FP_MODE
    bool owns_fp_mode;
#endif
#ifndef CORO_BACKEND_RUNS_BODY
    bool started, unused; /* one store clears four flags, and three would take two */
#endif
#ifdef CORO_SWAPS_FP_MODE
    coro_fp_mode fp_mode, resumers_fp_mode;
#endif
#ifdef CORO_HAS_FIBER
    coro_fiber fiber;
#endif
};

/* Only a misuse can race with these. They are plain because gcc keeps an atomic's address in a
   register of its own, which must then be saved across the switch. */
#ifdef CORO_SANITIZED
#define coro_state_of(c) __atomic_load_n(&(c)->state, __ATOMIC_RELAXED)
#define coro_set_state(c, to) __atomic_store_n(&(c)->state, to, __ATOMIC_RELAXED)
#else
static inline uintptr_t coro_state_of(const coro *c) {
    return c->state;
}

static inline void coro_set_state(coro *c, uintptr_t state) {
    c->state = state;
}
#endif

static inline void coro_context_returned(coro_context *context) {
    coro_set_state(coro_of(context), CORO_STATE_RETURNED);
}
