/* Where an inline switch wakes, and how coro_free makes a coroutine unwind from there.

   Code that is built with exceptions looks, after each yield, whether it is being freed. Plain C
   does not, so that it pays nothing. It is woken somewhere else, as if its yield had made a call.
   The landing's address tells which kind of code it is in: plain C's is aligned.

   For a backend whose context starts with that address. */
#ifndef CORO_LANDING_H
#define CORO_LANDING_H

#include "cpu.h"

#define CORO_BACKEND_REDIRECTS

/* On x86 the alignment is also worth a fifth of a round trip. The nop is never run. A debugger
   looks up the byte before the landing, whose unwind rules must be the function's own. */
#ifdef __aarch64__
#define CORO_LANDING_ALIGNMENT "nop\n .p2align 3\n"
#else
#define CORO_LANDING_ALIGNMENT "nop\n .p2align 5\n"
#endif

#if defined __EXCEPTIONS || defined CORO_SANITIZED
#define CORO_LANDING CORO_LANDING_ALIGNMENT "nop\n 1:"
#else
#define CORO_LANDING CORO_LANDING_ALIGNMENT "1:"
#define CORO_YIELDS_PLAINLY
#endif

#define CORO_REDIRECTS_LANDINGS

#ifdef __cplusplus
extern "C" {
#endif
extern char coro_redirected[] __attribute__((visibility("hidden"))); /* in core/abandon.c */
#ifdef __cplusplus
}
#endif

static inline void *coro_context_redirect(coro_context *context, void *order) {
    void **landing = (void **)(void *)context, *address = *landing;
    if ((uintptr_t)address % 8)
        return order;
    *landing = coro_redirected;
    return address;
}

#endif
