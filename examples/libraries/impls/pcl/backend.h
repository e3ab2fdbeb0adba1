#define CORO_CAPABILITIES (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_SAME_THREAD | CORO_FORKS)
#define CORO_BACKEND_THREAD_SETUP

struct coro_context {
    void *own, *resumer;
};
