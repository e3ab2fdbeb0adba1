/* _setjmp and _longjmp between stacks, with no ucontext. */
#include <setjmp.h>

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_SAME_THREAD | CORO_FORKS)
#define CORO_BACKEND_POOLED_STACK
#define CORO_BACKEND_TRANSFERS

struct coro_context {
    jmp_buf own;
    jmp_buf *resumer;
    char *top; /* of the stack, until the first switch to it */
};
