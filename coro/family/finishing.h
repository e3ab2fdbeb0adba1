/* Backends whose contexts end only by returning, as threads do. To free an unfinished coroutine, we
   wake it, and it leaves its body by a jump. */
#define CORO_MUST_FINISH 1

/* A cleanup may resume other coroutines, so only one that nests can run its own. */
#if CORO_HAS(CORO_KERNEL_THREAD | CORO_NESTS)
#define CORO_LINGERS
#define CORO_LINGER_FIELDS bool lingers; /* its body has ended, and its thread awaits a cleanup */
#define coro_family_run_cleanup coro_run_cleanup_on_its_thread
void coro_run_cleanup_on_its_thread(coro *c, void (*run)(void *arg), void *arg);
void coro_linger(coro *self);
#else
#define CORO_LINGER_FIELDS
#define coro_linger(self) ((void)0)
#endif

#define CORO_FAMILY_FIELDS                                                                         \
    coro_body *body;                                                                               \
    void *arg;                                                                                     \
    uintptr_t resumer_serial;                                                                      \
    size_t stack_used; /* see stack/used.h */                                                      \
    void *after_body;  /* a jmp_buf in coro_context_main */                                        \
    CORO_LINGER_FIELDS

#include "launch.h"
#include "tracking.h"
