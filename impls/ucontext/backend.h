/* POSIX makecontext and swapcontext. Each switch is a system call, to swap the signal mask. */
#include <ucontext.h>

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_SAME_THREAD | CORO_FORKS)
#define CORO_BACKEND_POOLED_STACK
#define CORO_BACKEND_TRANSFERS
#define CORO_BACKEND_SAVES_FP_MODE

struct coro_context {
    ucontext_t own;
    ucontext_t *resumer;
};
