/* Has link-time optimisation put a wrapper's code where a workload switches. The CPU mispredicts
   the first return after a switch, so a wrapper that stayed a call would cost more than a fast
   library does.

   These are a step between the two because to force the wrapper itself inline is an error where it
   cannot be done, as when it calls setjmp. `flatten` leaves such a call as it is. */
#include "coro.h"

#define INLINED __attribute__((always_inline, flatten)) extern inline

INLINED void inlined_resume(coro_context *context) {
    coro_context_resume(context);
}

INLINED void inlined_suspend(coro_context *context) {
    coro_context_suspend(context);
}

#ifdef CORO_BACKEND_TRANSFERS
INLINED void inlined_transfer(coro_context *from, coro_context *to) {
    coro_context_transfer(from, to);
}
#endif
