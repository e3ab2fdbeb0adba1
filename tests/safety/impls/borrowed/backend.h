#include <semaphore.h>
#include <ucontext.h>

#define CORO_CAPABILITIES (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES)

struct coro_context {
    ucontext_t own, resumer;
    pthread_t lender, resuming_thread;
    sem_t has_started;
};
