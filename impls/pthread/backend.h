/* A thread for each coroutine. The two sides take turns, through a condition variable. */
#include "thread_stack.h"

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_KERNEL_THREAD)
#define CORO_BACKEND_MUST_FINISH
#define CORO_BACKEND_SAVES_FP_MODE
#define CORO_BACKEND_KNOWS_BOUNDS
#ifdef CORO_PTHREAD_SPREAD
#define CORO_BACKEND_CPUS 2
#endif

struct coro_context {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t turn_changed;
    bool coroutines_turn;
};
