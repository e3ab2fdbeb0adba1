/* A thread for each coroutine. Each side sleeps on a futex of its own, with no lock. */
#include "thread_stack.h"

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_KERNEL_THREAD)
#define CORO_BACKEND_MUST_FINISH
#define CORO_BACKEND_SAVES_FP_MODE
#define CORO_BACKEND_KNOWS_BOUNDS
#define CORO_BACKEND_TRANSFERS

struct coro_context {
    pthread_t thread;
    int own, *resumer;
};
