/* Backends whose contexts end only by returning, as threads do. To free an unfinished coroutine, we
   wake it, and it leaves its body by a jump. */
#define CORO_MUST_FINISH 1
#define CORO_FAMILY_FIELDS                                                                         \
    coro_body *body;                                                                               \
    void *arg;                                                                                     \
    uintptr_t resumer_serial;                                                                      \
    size_t stack_used; /* see stack/used.h */                                                      \
    void *after_body;  /* a jmp_buf in coro_context_main */

#include "launch.h"
#include "tracking.h"
