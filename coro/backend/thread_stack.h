/* For backends that run each coroutine on a thread. */
#ifndef CORO_THREAD_STACK_H
#define CORO_THREAD_STACK_H

#include "contract.h"

#include <pthread.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts main(arg) on a guarded stack of at least that size. Returns 0 or an errno value. */
int coro_start_thread(pthread_t *thread, size_t stack_size, void *(*main)(void *), void *arg);

coro_bounds coro_thread_stack(pthread_t thread);

#ifdef __cplusplus
}
#endif

#endif
