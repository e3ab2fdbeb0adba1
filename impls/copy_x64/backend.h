/* A thread's coroutines share one stack. The last to run stays on it; when another needs it, the
   live part is copied out: into the control block if it is small, else to the heap.

       [ guard | free | occupant's frames | return address into coro_copy_start ]
                      ^ saved rsp         ^ frames_end                           */
#include "switch.h" /* asm_x64's */

#ifdef CORO_SANITIZED
#error "copy_x64 cannot run under AddressSanitizer or ThreadSanitizer: its frames move"
#endif

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_THREADS | CORO_GUARDS | CORO_SAME_THREAD | CORO_UNWINDS |      \
     CORO_FORKS)
#define CORO_BACKEND_INLINE
#define CORO_BACKEND_PASSES_VALUES
#define CORO_BACKEND_RUNS_BODY
#define CORO_BACKEND_BORROWS_STACKS
#define CORO_BACKEND_THREAD_SETUP
#define CORO_BACKEND_KNOWS_BOUNDS
#define CORO_BACKEND_GIVES_BLOCK
#define CORO_BACKEND_TRIMS

/* Makes the control block 120 bytes, which glibc's malloc keeps in 128. */
enum { CORO_COPY_WORDS = 9 };

enum { CORO_COPY_STACK_LOG2 = 23 };

/* Set in the saved stack pointer while the frames are in `large`. */
enum { CORO_COPY_ON_HEAP = 1 };

typedef struct {
    char *bytes;
    size_t capacity;
} coro_copy_buffer;

struct coro_context {
    void *words[CORO_SAVED_WORDS];
    union {
        uintptr_t small[CORO_COPY_WORDS];
        coro_copy_buffer large;
    } frames;
};

typedef struct {
    coro_context *running;
    coro_context *occupant;
    coro_context *requested; /* what the occupant, having stepped aside, wants resumed */
    char *frames_end;
    char *small_start;      /* frames that start here or above are kept in the control block */
    coro_copy_buffer spare; /* the occupant's, kept for when it leaves again */
    struct coro_copy_owner *owner;
} coro_copy_stack;

#define CORO_BACKEND_FACTS                                                                         \
    CORO_OFFSET("shared.occupant", coro_copy_stack, occupant),                                     \
        CORO_OFFSET("shared.end", coro_copy_stack, frames_end),                                    \
        CORO_OFFSET("copy.large", coro_context, frames.large.bytes),                               \
        CORO_OFFSET("copy.small_end", coro_context, frames.small[CORO_COPY_WORDS]),                \
        CORO_FACT("shared.size", (1 << CORO_COPY_STACK_LOG2) + CORO_GUARD_SIZE),                   \
        CORO_FACT("copy.is_large", CORO_COPY_ON_HEAP)

#ifdef __cplusplus
extern "C" {
#endif
extern __thread coro_copy_stack coro_copy_shared __asm__(CORO_SHARED_SYMBOL(backend))
    __attribute__((tls_model("initial-exec")));
int coro_context_make(coro_context *context, coro_body *body, void *arg, size_t stack_size);
void coro_context_destroy(coro_context *context);
bool coro_context_started(const coro_context *context);
void coro_copy_move_in(coro_context *context);
void *coro_copy_serve_requests(coro_context *requester, void *value);
#ifdef __cplusplus
}
#endif

static inline bool coro_copy_on_heap(const coro_context *context) {
    return (uintptr_t)context->words[CORO_SP] & CORO_COPY_ON_HEAP;
}

static inline bool coro_context_is_current(const coro_context *context) {
    return coro_copy_shared.running == context;
}

/* From outside the shared stack only. */
CORO_INLINE void *coro_copy_run(coro_context *context, void *value) {
    if (coro_copy_shared.occupant != context)
        coro_copy_move_in(context);
    coro_copy_shared.running = context;
    value = coro_x64_enter(context, NULL, value);
    coro_copy_shared.running = NULL;
    return value;
}

/* A coroutine cannot overwrite the stack that it is running on. To resume another, it steps aside
   and has the outermost resumer do it. */
CORO_INLINE void *coro_context_enter(coro_context *context, void *value) {
    if (CORO_UNLIKELY(coro_copy_shared.running)) {
        coro_copy_shared.requested = context;
        return coro_x64_leave(coro_copy_shared.running, NULL, value);
    }
    value = coro_copy_run(context, value);
    if (CORO_UNLIKELY(coro_copy_shared.requested))
        value = coro_copy_serve_requests(context, value);
    return value;
}

CORO_INLINE void *coro_context_leave(coro_context *context, void *value) {
    return coro_x64_leave(context, NULL, value);
}
