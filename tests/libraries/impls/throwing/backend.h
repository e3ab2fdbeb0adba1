#define CORO_CAPABILITIES (CORO_EVERYTHING & ~(CORO_GUARDS | CORO_UNWINDS | CORO_OWN_FP))

struct coro_context {
    void *push, *pull;
};
