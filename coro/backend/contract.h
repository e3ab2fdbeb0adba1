/* What a backend's backend.h may use and declare. docs/adding-a-backend.md is the guide. */
#ifndef CORO_CONTRACT_H
#define CORO_CONTRACT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* X(macro, name, what a backend without it cannot do) */
#define CORO_EACH_CAPABILITY(X)                                                                    \
    X(CORO_STACK, "stack", "has no stack")                                                         \
    X(CORO_NESTS, "nests", "cannot resume a coroutine from a coroutine")                           \
    X(CORO_ADDRESSES, "addresses", "does not keep locals' addresses")                              \
    X(CORO_THREADS, "threads", "works on one thread only")                                         \
    X(CORO_MIGRATES, "migrates", "cannot move a coroutine between threads")                        \
    X(CORO_GUARDS, "guards", "does not guard its stacks")                                          \
    X(CORO_OWN_FP, "own-fp", "has no floating-point mode per coroutine")                           \
    X(CORO_SAME_THREAD, "same-thread", "does not see its resumer's thread-locals")                 \
    X(CORO_UNWINDS, "unwinds", "cannot be unwound at every instruction")                           \
    X(CORO_FORKS, "forks", "does not survive fork")                                                \
    X(CORO_KERNEL_THREAD, "kernel-thread", "does not give each coroutine a kernel thread")

#define CORO_STACK 0x001
#define CORO_NESTS 0x002
#define CORO_ADDRESSES 0x004
#define CORO_THREADS 0x008
#define CORO_MIGRATES 0x010
#define CORO_GUARDS 0x020
#define CORO_OWN_FP 0x040
#define CORO_SAME_THREAD 0x080
#define CORO_UNWINDS 0x100
#define CORO_FORKS 0x200
#define CORO_KERNEL_THREAD 0x400
/* The first ten. It never grows, so that no backend comes to claim what its author never saw. */
#define CORO_EVERYTHING 0x3ff

/* What the backend claims, and what follows from its options. */
#define CORO_IMPLIED 0
#define CORO_ALL_CAPABILITIES ((CORO_CAPABILITIES) | CORO_IMPLIED)
/* Usable in #if. */
#define CORO_HAS(capabilities) ((CORO_ALL_CAPABILITIES & (capabilities)) == (capabilities))

#define CORO_DEFAULT_STACK_SIZE ((size_t)128 << 10)
#define CORO_MAX_STACK_SIZE ((size_t)1 << 30)
/* Wide enough to stop most large frames in code built without -fstack-clash-protection. */
#define CORO_GUARD_SIZE ((size_t)64 << 10)

/* For every function between a caller and the switch. One that was left out of line would return
   to a mispredicted place, and would hide its caller's registers from x86_clobbers.h. */
#define CORO_INLINE __attribute__((always_inline)) static inline

#define CORO_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CORO_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#ifdef __cplusplus
extern "C" {
#endif

typedef struct coro coro;
typedef struct coro_context coro_context;
typedef void *coro_body(coro *self, void *arg);

typedef struct {
    char *low;
    size_t size;
} coro_bounds;

/* A new context calls this. It runs the body and never returns, unless the backend defines
   CORO_BACKEND_MUST_FINISH. */
void coro_context_main(coro_context *context);

/* With CORO_BACKEND_REDIRECTS: unwinds the coroutine that coro_free has just woken. */
__attribute__((noreturn)) void coro_abandon_redirected(void);

/* Ends the process with one line on stderr. */
__attribute__((noreturn, cold)) void coro_fatal(const char *cause);

#ifdef __cplusplus
}
#endif

/* Asks for the cache lines that hold these bytes, which need not be mapped. */
CORO_INLINE void coro_prefetch_bytes(uintptr_t start, size_t size) {
    enum { LINE = 64 };
#pragma GCC unroll 16
    for (size_t offset = 0; offset < size - 1; offset += LINE)
        __builtin_prefetch((const void *)(start + offset), 1);
    __builtin_prefetch((const void *)(start + size - 1), 1);
}

/* A context is the first member of its coroutine. */
static inline coro *coro_of(coro_context *context) {
    return (coro *)(void *)context;
}

#endif
