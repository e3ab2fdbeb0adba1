/* Reads the backend's header, and refuses options that make no sense together. */
#ifndef CORO_OPTIONS_H
#define CORO_OPTIONS_H

#include "../core/thread.h"
#include "../tools/sanitizers.h"
#include "contract.h"

/* For backends that see a body return. */
static inline void coro_context_returned(coro_context *context);

#include "backend.h"

#ifndef CORO_CAPABILITIES
#error "backend.h must define CORO_CAPABILITIES"
#elif !CORO_HAS(CORO_STACK) && !defined CORO_BACKEND_RUNS_BODY
#error "a backend without CORO_STACK must define CORO_BACKEND_RUNS_BODY"
#elif defined CORO_BACKEND_RUNS_BODY &&                                                            \
    (defined CORO_BACKEND_POOLED_STACK || defined CORO_BACKEND_MUST_FINISH ||                      \
     defined CORO_BACKEND_JUMPS_TO_MAIN)
#error "CORO_BACKEND_RUNS_BODY cannot go with POOLED_STACK, MUST_FINISH or JUMPS_TO_MAIN"
#elif defined CORO_BACKEND_MUST_FINISH &&                                                          \
    (defined CORO_BACKEND_PASSES_VALUES || defined CORO_BACKEND_JUMPS_TO_MAIN)
#error "CORO_BACKEND_MUST_FINISH cannot go with PASSES_VALUES or JUMPS_TO_MAIN"
#elif CORO_HAS(CORO_KERNEL_THREAD | CORO_SAME_THREAD)
#error "a coroutine cannot have both CORO_KERNEL_THREAD and CORO_SAME_THREAD"
#endif

/* Why the backend cannot run in this process, or NULL. */
#ifndef CORO_BACKEND_CHECKS_MACHINE
static inline const char *coro_context_obstacle(void) {
    return NULL;
}
#endif

/* A context that runs on another thread and ends by returning is a thread, said or not. */
#if defined CORO_BACKEND_MUST_FINISH && !CORO_HAS(CORO_SAME_THREAD)
#undef CORO_IMPLIED
#define CORO_IMPLIED CORO_KERNEL_THREAD
#endif

#endif
