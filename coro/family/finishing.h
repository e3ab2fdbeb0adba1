/* Backends whose contexts end only by returning, as threads do. To free an unfinished coroutine, we
   wake it, and it jumps past the rest of its body. */
#define CORO_MUST_FINISH 1
#define CORO_FAMILY_FIELDS                                                                         \
    coro_body *body;                                                                               \
    void *arg;                                                                                     \
    uintptr_t resumer_serial;                                                                      \
    void *after_body; /* a jmp_buf in coro_context_main */

#include "launch.h"
#include "tracking.h"

static inline void coro_family_woken(coro *self) {
    coro_track_waking(self);
    if (CORO_UNLIKELY(coro_state_of(self) == CORO_STATE_ABANDONED))
        coro_abandon(self);
}
