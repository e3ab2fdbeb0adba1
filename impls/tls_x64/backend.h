/* Each coroutine borrows the identity of a real thread, its lender, which sleeps meanwhile. It runs
   on the lender's stack, and a switch is asm_x64's plus the thread pointer. So its thread-locals,
   errno, pthread_self() and locks are its own, whichever kernel thread is running it. */

#define CORO_TLS_POINTER_AT 32

/* The thread pointer changes in the same statement as the stack. Compilers take it for a constant,
   and could put a read of it between two statements. */
#define CORO_TLS_SLOT(context) CORO_QUOTE_VALUE(CORO_TLS_POINTER_AT) "(%%" #context ")"
/* clang-format off */
#define CORO_TLS_EXCHANGE(waking, after_loading) \
    "mov " CORO_TLS_SLOT(waking) ", %%r10\n" \
    after_loading \
    "mov %%fs:0, %%r11\n" \
    "mov %%r11, " CORO_TLS_SLOT(rdi) "\n" \
    "wrfsbase %%r10\n"
#define CORO_TLS_MOVE_RESUMER "mov " CORO_TLS_SLOT(rdi) ", %%r11\n mov %%r11, " CORO_TLS_SLOT(rax) "\n"
/* clang-format on */
#define CORO_X64_BEFORE_SWAP CORO_TLS_EXCHANGE(rdi, "")
#define CORO_X64_BEFORE_HAND_OVER CORO_TLS_EXCHANGE(rax, CORO_TLS_MOVE_RESUMER)

#include "switch.h" /* asm_x64's */

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP)
#define CORO_BACKEND_INLINE
#define CORO_BACKEND_PASSES_VALUES
#define CORO_BACKEND_TRANSFERS
#define CORO_BACKEND_JUMPS_TO_MAIN
#define CORO_BACKEND_KNOWS_BOUNDS
#define CORO_BACKEND_THREAD_SETUP
#define CORO_BACKEND_TRIMS
#define CORO_BACKEND_OWN_IDENTITY
#define CORO_BACKEND_CHECKS_MACHINE
#define CORO_BACKEND_MEASURES_STACKS
#define CORO_BACKEND_FINDS_OVERFLOWS
/* A redirected yield would look for its orders in the thread-locals of whoever frees it. */
#undef CORO_BACKEND_REDIRECTS

#ifdef CORO_THREAD_SANITIZED
#define CORO_TLS_RELEASE(address) __tsan_release(address)
#define CORO_TLS_ACQUIRE(address) __tsan_acquire(address)
#else
#define CORO_TLS_RELEASE(address) ((void)0)
#define CORO_TLS_ACQUIRE(address) ((void)0)
#endif

struct coro_context {
    union {
        void *words[CORO_SAVED_WORDS];
        char room[CORO_TLS_POINTER_AT];
    };
    void *thread_pointer; /* like the words, that of the side that is not running */
    coro_bounds stack;
    uintptr_t serial, carrier_serial; /* what the lender's thread-locals were last given */
    struct coro_lender *lender;
    size_t stack_used; /* see stack/used.h */
    bool left_no_trace;
};

#define CORO_BACKEND_FACTS_HEADER "lender.h"
#define CORO_BACKEND_FACTS                                                                         \
    CORO_OFFSET("process.lending", coro_process_state, backend),                                   \
        CORO_OFFSET("lending.all", coro_lending, all),                                             \
        CORO_OFFSET("lender.next", coro_lender, next),                                             \
        CORO_OFFSET("lender.coroutine", coro_lender, context),                                     \
        CORO_OFFSET("coro.stack_low", coro_context, stack.low),                                    \
        CORO_OFFSET("coro.stack_size", coro_context, stack.size)

/* A carrier is a kernel thread that runs coroutines. Every identity, its own or a lender's, knows
   which one it is on. */
typedef struct {
    uintptr_t carrier_serial; /* never reused, and never stands for another thread */
    struct coro_carrier *carrier;
    struct coro_lender *lender; /* whose thread-locals these are, if any */
    bool owes_cancel;           /* a coroutine that it ran has met the carrier's cancellation */
    bool is_cleaning_up;        /* after one that has returned */
} coro_identity;

#ifdef __cplusplus
extern "C" {
#endif
extern __thread coro_identity coro_identity_here __asm__(CORO_SHARED_SYMBOL(backend))
    __attribute__((tls_model("initial-exec")));
int coro_context_make(coro_context *context, coro_bounds stack);
void coro_context_destroy(coro_context *context);
void coro_context_finish(coro_context *context);
void coro_context_run_cleanup(coro_context *context, void (*run)(void *arg), void *arg);
void coro_context_cleaning_up(void);
void coro_context_cleaned_up(coro_context *context);
void coro_context_freed(void);
const char *coro_context_obstacle(void);
void coro_tls_change_carrier(coro_context *context);
#ifdef __cplusplus
}
#endif

/* Code inside a coroutine counts as its resumer's thread, to the layer. */
CORO_INLINE void coro_tls_follow_carrier(coro_context *context) {
    if (CORO_UNLIKELY(context->serial != coro_thread_serial() ||
                      context->carrier_serial != coro_identity_here.carrier_serial))
        coro_tls_change_carrier(context);
}

CORO_INLINE void *coro_context_enter(coro_context *context, void *value) {
    coro_tls_follow_carrier(context);
    CORO_TLS_RELEASE(context);
    value = coro_x64_enter(context, NULL, value);
    CORO_TLS_ACQUIRE(context);
    return value;
}

CORO_INLINE void *coro_context_leave(coro_context *context, void *value) {
    CORO_TLS_RELEASE(context);
    value = coro_x64_leave(context, NULL, value);
    CORO_TLS_ACQUIRE(context);
    return value;
}

CORO_INLINE void *coro_context_enter_chain(coro_context *context, void *value, coro **last) {
    (void)last;
    coro_tls_follow_carrier(context);
    return coro_x64_enter_chain(context, NULL, value);
}

CORO_INLINE void *coro_context_hand_over(coro_context *from, coro_context *to, void *value) {
    coro_tls_follow_carrier(to);
    return coro_x64_hand_over(from, to, value);
}

static inline bool coro_context_is_current(const coro_context *context) {
    return coro_stack_pointer() - (uintptr_t)context->stack.low < context->stack.size;
}
