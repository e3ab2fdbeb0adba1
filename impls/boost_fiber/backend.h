/* Boost.Fiber, with its default scheduler. */
#define CORO_CAPABILITIES (CORO_EVERYTHING & ~CORO_UNWINDS)
#define CORO_BACKEND_POOLED_STACK
#define CORO_BACKEND_MUST_FINISH
#define CORO_BACKEND_TRANSFERS
#define CORO_BACKEND_THREAD_SETUP
#ifdef __x86_64__ /* on arm64 it leaves FPCR alone */
#define CORO_BACKEND_SAVES_FP_MODE
#endif

struct coro_context {
    void *fiber; /* a boost::fibers::context */
    struct coro_fiber_visit *visit;
};
