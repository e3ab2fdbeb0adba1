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

/* A jump gives the side that wakes the handle of the side that left. `sender` says where it goes.
 */
struct coro_context {
    fcontext own, resumer;
    fcontext *sender;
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

static inline coro_context *coro_boost_land(fcontext_transfer arrival) {
    coro_context *context = (coro_context *)arrival.data;
    *context->sender = arrival.from;
    return context;
}

static inline void coro_boost_start(fcontext_transfer arrival) {
    coro_context_main(coro_boost_land(arrival));
}

static inline int coro_context_make(coro_context *context, coro_bounds stack) {
    context->own = make_fcontext(stack.low + stack.size, stack.size, coro_boost_start);
    return 0;
}

static inline void coro_context_resume(coro_context *context) {
    context->sender = &context->resumer;
    fcontext_transfer arrival = jump_fcontext(context->own, context);
    ((coro_context *)arrival.data)->own = arrival.from;
}

static inline void coro_context_suspend(coro_context *context) {
    coro_boost_land(jump_fcontext(context->resumer, context));
}

static inline void coro_context_transfer(coro_context *from, coro_context *to) {
    to->resumer = from->resumer;
    to->sender = &from->own;
    coro_boost_land(jump_fcontext(to->own, to));
}

#ifndef CORO_SANITIZED
#define CORO_BACKEND_REDIRECTS
#define CORO_YIELDS_PLAINLY

static inline fcontext_transfer coro_boost_wait_to_abandon(fcontext_transfer arrival) {
    coro_boost_land(jump_fcontext(arrival.from, NULL));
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
