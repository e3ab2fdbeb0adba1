/* Boost.Context's fcontext, the layer under its fibers and coroutines, called from C. */
#include "fcontext.h"

#if __has_include(<boost/version.hpp>) /* a user of the installed library need not have it */
#include <boost/version.hpp>
#endif

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_SAME_THREAD | CORO_FORKS)
#define CORO_BACKEND_INLINE
#define CORO_BACKEND_POOLED_STACK
#define CORO_BACKEND_TRANSFERS
#ifdef __x86_64__ /* on arm64 it leaves FPCR alone */
#define CORO_BACKEND_SAVES_FP_MODE
#endif

/* A jump gives the side that wakes the handle of the side that left, and a word. The word is the
   context that is entered or left, plus one after a transfer. */
struct coro_context {
    fcontext own, resumer;
    coro_context *transferred_from;
};

/* A handle points to what jump_fcontext pushed, which is Boost's own affair and has changed. */
#if defined __x86_64__ && defined BOOST_VERSION && BOOST_VERSION >= 108100
#define CORO_BOOST_FRAME(handle)                                                                   \
    CORO_BEHIND(rip, handle, 8), CORO_ADDRESS_BEHIND(rsp, handle, 9), CORO_BEHIND(r12, handle, 2), \
        CORO_BEHIND(r13, handle, 3), CORO_BEHIND(r14, handle, 4), CORO_BEHIND(r15, handle, 5),     \
        CORO_BEHIND(rbx, handle, 6), CORO_BEHIND(rbp, handle, 7)
#define CORO_SAVED_REGISTERS CORO_BOOST_FRAME(own)
#define CORO_RESUMERS_REGISTERS CORO_BOOST_FRAME(resumer)
#endif

/* The resumer's handle is stored just as the next yield will load it, through `context`, so the CPU
   can pair the two before it has either's address. Through any other pointer, the resumer waits for
   a cold coroutine's cache misses before it can start on the next one's. */
static inline void coro_boost_land(coro_context *context, fcontext_transfer arrival) {
    if (CORO_UNLIKELY((uintptr_t)arrival.data % 2))
        context->transferred_from->own = arrival.from;
    else
        context->resumer = arrival.from;
}

static inline void coro_boost_start(fcontext_transfer arrival) {
    coro_context *context = (coro_context *)((uintptr_t)arrival.data & ~(uintptr_t)1);
    coro_boost_land(context, arrival);
    coro_context_main(context);
}

static inline int coro_context_make(coro_context *context, coro_bounds stack) {
    context->own = make_fcontext(stack.low + stack.size, stack.size, coro_boost_start);
    return 0;
}

/* context->own. Boost's own users have it at hand, but we must fetch it. Until a cold one has come,
   the CPU cannot tell where the coroutine's stores go, and that holds up the turns that follow. So
   once many in a row have stopped at one depth, we go on as if this one had too, and check. */
static inline fcontext coro_boost_handle(coro_context *context) {
    enum { COUNT_BITS = 8, MANY = 128 };
    uintptr_t streak; /* the depth, above the count */
    CORO_READ_THREAD(streak, backend);
    if (streak & MANY) {
        char *guess = (char *)context - (streak >> COUNT_BITS), *same = guess;
        __asm__("" : "+r"(same)); /* or the compiler would return `own` either way */
        if (CORO_LIKELY(same == context->own))
            return guess;
    }
    uintptr_t fresh = ((uintptr_t)context - (uintptr_t)context->own) << COUNT_BITS;
    coro_here()->backend = fresh | (-(uintptr_t)((streak ^ fresh) < MANY) & (streak + 1));
    return context->own;
}

static inline void coro_context_resume(coro_context *context) {
    fcontext_transfer arrival = jump_fcontext(coro_boost_handle(context), context);
    ((coro_context *)arrival.data)->own = arrival.from;
}

#define coro_context_about_to_leave(context) CORO_LOAD_EARLY((context)->resumer)

static inline void coro_context_suspend(coro_context *context) {
    coro_boost_land(context, jump_fcontext(context->resumer, context));
}

static inline void coro_context_transfer(coro_context *from, coro_context *to) {
    to->resumer = from->resumer;
    to->transferred_from = from;
    coro_boost_land(from, jump_fcontext(to->own, (char *)to + 1));
}

#ifndef CORO_SANITIZED
#define CORO_BACKEND_REDIRECTS
#define CORO_YIELDS_PLAINLY

static inline fcontext_transfer coro_boost_wait_to_abandon(fcontext_transfer arrival) {
    arrival = jump_fcontext(arrival.from, NULL);
    coro_boost_land((coro_context *)arrival.data, arrival);
    coro_abandon_redirected();
}

/* Has it call a function on top of its yield, which waits there to be resumed. */
static inline void *coro_context_redirect(coro_context *context, void *order) {
    context->own = ontop_fcontext(context->own, NULL, coro_boost_wait_to_abandon).from;
    return order;
}
#endif

static inline void coro_context_destroy(coro_context *context) {
    (void)context;
}
