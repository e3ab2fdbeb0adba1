/* What this backend can do and what it keeps for each coroutine. docs/adding-a-backend.md lists
   every capability and option. Programs include this file, so it must be valid C and C++. */
#include "thread_stack.h"

#include <semaphore.h>

/* What is claimed is tested; what is not claimed is shown as n/a. A library that switches stacks
   within a thread has CORO_SAME_THREAD and CORO_FORKS in place of CORO_KERNEL_THREAD. */
#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_KERNEL_THREAD)

/* Define this to be given a guarded stack. Threads bring their own. */
/* #define CORO_BACKEND_POOLED_STACK */

/* These three are true of threads. Remove each that is not true of your library. */
#define CORO_BACKEND_MUST_FINISH   /* a context ends only by returning from its entry */
#define CORO_BACKEND_SAVES_FP_MODE /* each context has its own floating-point mode */
#define CORO_BACKEND_KNOWS_BOUNDS  /* backend.c defines coro_context_bounds */

/* Never moves, and starts uninitialised. */
struct coro_context {
    pthread_t thread;
    sem_t resumed, suspended;
};
