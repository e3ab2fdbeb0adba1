/* What the files of tls_x64 share. Programs do not include this. */
#ifndef CORO_LENDER_H
#define CORO_LENDER_H

#include "core/process.h"
#include "coro.h"

#include <signal.h>
#include <sys/syscall.h>

/* The two signals that glibc keeps for itself. */
enum { CORO_SIGCANCEL = __SIGRTMIN, CORO_SIGSETXID = __SIGRTMIN + 1 };
/* Bits of its cancellation state. */
enum { CORO_CANCEL_DISABLED = 0x01, CORO_CANCEL_REQUESTED = 0x0c, CORO_CANCEL_EXITING = 0x10 };
enum { CORO_RED_ZONE = 128 };

typedef void coro_signal_handler(int number, siginfo_t *info, void *interrupted);

/* What the loader keeps just after its table of modules with thread-locals. */
typedef struct {
    size_t static_modules, static_used, static_optional;
    void *first_dtv;
    size_t generation;
} coro_loader_tls;

/* What decides the thread-locals that a new thread starts with. */
typedef struct {
    const unsigned short *ctype_table;
    size_t tls_generation, static_tls_used;
} coro_era;

/* Whose cancellation a lender carries. */
enum { CORO_NO_REQUEST, CORO_CARRIERS_REQUEST, CORO_OWN_REQUEST };

typedef struct coro_lender {
    struct coro_lender *next_idle;
    char *thread_pointer;  /* which is also its pthread_t */
    coro_bounds stack;     /* the part below its own frames */
    coro_context *context; /* NULL while it is idle */
    struct coro_snapshot *snapshot;
    coro_era born_in;
    const int *cancel_state; /* glibc's, which is 0 in a new thread */
    pid_t tid, carrier_tid;
    unsigned size_class;
    bool spoiled;   /* in a way that the snapshot does not show */
    bool has_ended; /* but its pthread_t is not yet free for another thread */
    bool inherited; /* by a forked child, which has no such thread */
    char cancel_request;
    struct coro_lender *next, **link, *next_held;
    struct coro_errand *errand;
    int is_parked;
    pthread_mutex_t alive; /* robust, and held until the thread has gone */
    _Alignas(16) char parking_stack[1536];
} coro_lender;

typedef struct {
    coro_lender *first;
    unsigned count;
} coro_lender_list;

typedef struct coro_carrier {
    char *thread_pointer;
    const int *cancel_state;
    pid_t tid;
    coro_lender_list idle; /* with stacks of the default size */
} coro_carrier;

/* For the whole process, under its lock. */
typedef struct {
    coro_lender *all;
    coro_lender_list idle[CORO_SIZE_CLASSES];
    unsigned idle_count;
    uintptr_t carriers_seen;
    pid_t pid;               /* whose threads the lenders are */
    bool noticed_fork_early; /* before our handler ran in the child */
    bool is_cancelling;      /* a thread is looking at other threads' coroutines */
    pthread_once_t set_ids_wrapped;
    coro_signal_handler *glibcs_set_ids;
} coro_lending;

#define coro_lending_state() ((coro_lending *)coro_process.backend)

/* Bytes at an offset from a thread pointer. */
typedef struct {
    ptrdiff_t at;
    size_t size;
} coro_span;

/* What glibc says of its threads, mostly in the tables that it has for debuggers. */
typedef struct {
    const char *obstacle;
    coro_span static_tls, own_tls; /* every module's thread-locals, and glibc's among them */
    coro_span descriptor;
    ptrdiff_t after_keys_at, cancel_state_at, joiner_at, dtv_at, errno_at;
    ptrdiff_t first_tls_at;  /* below it is room for the modules that dlopen brings */
    const size_t *late_slot; /* two words, both 0 until dlopen has brought any thread-locals */
    const coro_loader_tls *loader_tls;
    const unsigned short *const *ctype_table; /* the global locale's */
    unsigned *live_threads;
    void *(*malloc)(size_t);
    void (*free)(void *);
} coro_glibc;

#pragma GCC visibility push(hidden)

/* backend.c */
void coro_notice_fork(void);

/* cancel.c */
/* pthread_cancel, for a caller that has disabled its own. `its_lender` is NULL for a real thread.
 */
int coro_cancel(pthread_t thread, coro_lender *its_lender);
/* Before a switch in: gives the coroutine its carrier's request, or takes back an old one. */
void coro_cancel_review(coro_context *context);
void coro_cancel_take_back(coro_lender *lender);
/* In a coroutine that glibc has unwound. If the carrier's request did that, the resumer owes it. */
void coro_cancel_note_unwound(coro_context *context);
/* Ends the caller, who owes that, once it has marked `finished` (if any) as done. */
__attribute__((noreturn)) void coro_cancel_resumer(coro *finished);

/* glibc.c */
const coro_glibc *coro_know_glibc(void);
coro_era coro_era_now(void);
/* Whether the process has changed, or the lender has been reached from outside, since its birth. */
bool coro_lender_is_stale(const coro_lender *lender);

/* lender.c. Starting returns 0 or an errno value. */
int coro_lender_start(unsigned size_class, coro_lender **started);
/* Ends the thread as any other ends, with its destructors, and waits for that. */
void coro_lender_end(coro_lender *lender);
/* Ends it if need be, and frees it. */
void coro_lender_retire(coro_lender *lender);
/* Has the lender's kernel thread run glibc's handler, with that thread pointer, and waits. */
void coro_lender_set_ids_as(coro_lender *lender, char *thread_pointer, siginfo_t *info);

/* idle.c */
coro_lender *coro_idle_lender_take(unsigned size_class);
void coro_idle_lender_give(coro_lender *lender);
void coro_idle_lenders_leave(coro_carrier *carrier);

/* snapshot.c */
/* On a new lender's own thread. */
void coro_snapshot_prepare(void);
bool coro_snapshot_take(coro_lender *lender);
/* Whether a coroutine could tell the lender from a new thread. */
bool coro_snapshot_differs(coro_lender *lender);

/* set_ids.c */
void coro_wrap_set_ids(void);

/* thread_calls.c */
void coro_find_thread_calls(void);
int coro_glibcs_cancel(pthread_t thread);

#pragma GCC visibility pop

CORO_UNSANITIZED CORO_INLINE char *coro_thread_pointer(void) {
    char *pointer;
    __asm__ volatile("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

/* The caller must not use a thread-local of its own until it has changed back. */
CORO_UNSANITIZED CORO_INLINE void coro_set_thread_pointer(char *pointer) {
    __asm__ volatile("wrfsbase %0" : : "r"(pointer) : "memory");
}

/* Another identity's copy of one of our thread-locals. */
static inline void *coro_counterpart(char *thread_pointer, const void *ours) {
    return thread_pointer + ((uintptr_t)ours - (uintptr_t)coro_thread_pointer());
}

static inline int *coro_cancel_state(char *thread_pointer) {
    return (int *)(thread_pointer + coro_know_glibc()->cancel_state_at);
}

/* Asked after changing a lender's carrier or context. See the barrier in cancel.c. */
static inline bool coro_cancel_may_concern(const coro_lender *lender) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return CORO_UNLIKELY(__atomic_load_n(&coro_lending_state()->is_cancelling, __ATOMIC_ACQUIRE) ||
                         __atomic_load_n(&lender->cancel_request, __ATOMIC_RELAXED));
}

/* Parts it from its coroutine, whose control block may then be freed. */
static inline void coro_lender_part(coro_lender *lender) {
    __atomic_store_n(&lender->context, NULL, __ATOMIC_RELAXED);
    if (coro_cancel_may_concern(lender))
        coro_cancel_take_back(lender);
}

/* Returns minus an errno value, and leaves errno, which may be a running coroutine's, alone. */
CORO_UNSANITIZED CORO_INLINE long coro_syscall(long number, long a, long b, long c, long d) {
    register long r10 __asm__("r10") = d;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10)
                     : "rcx", "r11", "memory");
    return number;
}

#endif
