/* Boost.Coroutine2. It is asymmetric, so a transfer goes by way of the resumer. */
#define CORO_CAPABILITIES (CORO_EVERYTHING & ~CORO_UNWINDS)
#define CORO_BACKEND_POOLED_STACK
/* Its destructor would unwind the frames that coro_free has just unwound. */
#define CORO_BACKEND_MUST_FINISH
#ifdef __x86_64__ /* on arm64 it leaves FPCR alone */
#define CORO_BACKEND_SAVES_FP_MODE
#endif

struct coro_context {
    void *outside; /* room for the push_type that resumes it */
    void *inside;  /* the pull_type that its function was given */
};
