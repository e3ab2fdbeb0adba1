#define CORO_CAPABILITIES (CORO_EVERYTHING & ~CORO_UNWINDS)
#define CORO_BACKEND_POOLED_STACK
#ifdef __x86_64__
#define CORO_BACKEND_SAVES_FP_MODE
#endif

struct coro_context {
    void *own, *resumer;
};
