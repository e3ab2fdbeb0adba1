/* Not CORO_THREADS: Pth starts every context through one global. */
#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_GUARDS | CORO_SAME_THREAD | CORO_FORKS)
#define CORO_BACKEND_POOLED_STACK

struct coro_context {
    struct pth_uctx_st *own, *resumer;
};
