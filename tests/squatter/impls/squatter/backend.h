#include <ucontext.h>

#define CORO_CAPABILITIES (CORO_STACK | CORO_NESTS | CORO_THREADS | CORO_SAME_THREAD)
#define CORO_BACKEND_POOLED_STACK
#define SQUATTERS_SHARE sizeof(ucontext_t)

struct coro_context {
    ucontext_t *own, *resumer;
};
