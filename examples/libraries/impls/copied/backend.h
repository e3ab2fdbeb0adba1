/* No CORO_ADDRESSES, since a suspended coroutine's locals are elsewhere. No CORO_NESTS or
   CORO_THREADS, since this library allows neither. */
#define CORO_CAPABILITIES (CORO_STACK | CORO_GUARDS | CORO_SAME_THREAD | CORO_FORKS)
#define CORO_BACKEND_THREAD_SETUP
#define CORO_BACKEND_KNOWS_BOUNDS

struct coro_context {
    struct lodger *lodger;
};
