#define CORO_CAPABILITIES (CORO_EVERYTHING & ~(CORO_GUARDS | CORO_UNWINDS))

struct coro_context {
    void *push, *pull;
};
