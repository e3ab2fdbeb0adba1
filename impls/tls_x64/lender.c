/* A lender's own thread: its start, its sleep and its end.

       high [ glibc's descriptor | thread-locals | lend() | the coroutine's frames ... | guard ] low

   It sleeps on a small stack elsewhere, with every signal blocked, and takes glibc's two with
   sigtimedwait. So no signal frame is ever pushed for it, and it is in no futex's hash chain. */
#include "lender.h"
#include "thread_stack.h"

#include <errno.h>
#include <sys/rseq.h>
#include <unistd.h>

enum { WAIT_PRIVATE = 128, WAKE_PRIVATE = 129, SIGNAL_SET_SIZE = 8 };
enum { STAGGERS = 24 };

/* A lender is detached, or a program could join its coroutine's pthread_self(), and hang. But only
   a join tells ThreadSanitizer that the destructors have run. */
#ifdef CORO_THREAD_SANITIZED
enum { IS_JOINED = true };
#else
enum { IS_JOINED = false };
#endif

/* With a thread pointer, to set ids; without, to end. */
typedef struct coro_errand {
    char *thread_pointer;
    siginfo_t *info;
    int is_done;
    sigset_t mask; /* for the destructors */
} errand;

/* A coroutine may be using the lender's thread-locals, and a sanitizer keeps its state there. */
#define PARKED CORO_UNSANITIZED static

PARKED void announce(int *flag) {
    __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
    coro_syscall(SYS_futex, (long)flag, WAKE_PRIVATE, 1, 0);
}

PARKED void await(int *flag) {
    while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE))
        coro_syscall(SYS_futex, (long)flag, WAIT_PRIVATE, 0, 0);
}

PARKED void set_ids_as(char *thread_pointer, siginfo_t *info) {
    char *own = coro_thread_pointer();
    coro_set_thread_pointer(thread_pointer);
    coro_lending_state()->glibcs_set_ids(CORO_SIGSETXID, info, NULL);
    coro_set_thread_pointer(own);
}

PARKED void park(coro_lender *lender) {
    const uint64_t glibcs = 1ULL << (CORO_SIGCANCEL - 1) | 1ULL << (CORO_SIGSETXID - 1);
    long pid = coro_syscall(SYS_getpid, 0, 0, 0, 0);
    announce(&lender->is_parked);
    for (;;) {
        siginfo_t info;
        long number =
            coro_syscall(SYS_rt_sigtimedwait, (long)&glibcs, (long)&info, 0, SIGNAL_SET_SIZE);
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the kernel fills it
        if (number < 0 || info.si_pid != pid)
            continue;
        errand *order;
        if (number == CORO_SIGSETXID) {
            set_ids_as(lender->thread_pointer, &info);
        } else if (info.si_code == SI_TKILL) { /* pthread_cancel, to interrupt a system call */
            coro_syscall(SYS_tgkill, pid, __atomic_load_n(&lender->carrier_tid, __ATOMIC_RELAXED),
                         CORO_SIGCANCEL, 0);
        } else if ((order = __atomic_load_n(&lender->errand, __ATOMIC_ACQUIRE))) {
            if (!order->thread_pointer)
                return;
            set_ids_as(order->thread_pointer, order->info);
            announce(&order->is_done);
        }
    }
}

PARKED void send(coro_lender *lender, errand *order) {
    siginfo_t info = {.si_code = SI_QUEUE};
    info.si_pid = (pid_t)coro_syscall(SYS_getpid, 0, 0, 0, 0);
    __atomic_store_n(&lender->errand, order, __ATOMIC_RELEASE);
    if (coro_syscall(SYS_rt_tgsigqueueinfo, info.si_pid, lender->tid, CORO_SIGCANCEL, (long)&info))
        coro_fatal("cannot signal the thread that lends a coroutine its identity: see ulimit -i");
}

CORO_UNSANITIZED void coro_lender_set_ids_as(coro_lender *lender, char *thread_pointer,
                                             siginfo_t *info) {
    errand order = {.thread_pointer = thread_pointer, .info = info};
    send(lender, &order);
    await(&order.is_done);
}

/* The kernel would keep the lender's CPU there, not the coroutine's. Without the area,
   sched_getcpu() and per-CPU allocators ask the kernel, as they do where it has no rseq. */
static void give_up_rseq(void) {
    enum { FIRST_SIZE = 32 };
    volatile struct rseq *area = (struct rseq *)(coro_thread_pointer() + __rseq_offset);
    if ((int)area->cpu_id >= 0 &&
        coro_syscall(SYS_rseq, (long)area, __rseq_size > FIRST_SIZE ? __rseq_size : FIRST_SIZE,
                     RSEQ_FLAG_UNREGISTER, RSEQ_SIG))
        coro_fatal("cannot unregister a thread's rseq area, so sched_getcpu() would be wrong");
    area->cpu_id = (uint32_t)RSEQ_CPU_ID_REGISTRATION_FAILED;
}

/* After pthread_exit or a cancellation has unwound a coroutine, on its carrier. */
static void end_coroutine(void *lender) {
    CORO_TLS_ACQUIRE(lender);
    coro_context *context = ((coro_lender *)lender)->context;
    coro_cancel_note_unwound(context);
    coro_family_quit(coro_of(context));
}

/* glibc does not count a parked lender, so the process still ends with its last real thread. */
static void count_as_live(int change) {
    __atomic_fetch_add(coro_know_glibc()->live_threads, (unsigned)change, __ATOMIC_SEQ_CST);
}

static void *lend(void *arg) {
    coro_lender *lender = arg;
    const uint64_t every_signal = UINT64_MAX;
    if (!IS_JOINED)
        pthread_mutex_lock(&lender->alive);
    pthread_once(&coro_lending_state()->set_ids_wrapped, coro_wrap_set_ids);
    coro_snapshot_prepare();
    give_up_rseq();
    coro_syscall(SYS_rt_sigprocmask, SIG_SETMASK, (long)&every_signal, 0, SIGNAL_SET_SIZE);
    lender->thread_pointer = coro_thread_pointer();
    lender->cancel_state = coro_cancel_state(lender->thread_pointer);
    lender->tid = gettid();

    pthread_cleanup_push(end_coroutine, lender);
    /* So that the tops of stacks do not all share cache sets. */
    uintptr_t stagger = (uintptr_t)(lender->tid % STAGGERS) * CORO_CACHE_LINE;
    uintptr_t top = (coro_stack_pointer() - CORO_RED_ZONE - stagger) & -(uintptr_t)CORO_CACHE_LINE;
    lender->stack.size = top; /* until its maker has found the other end */
    count_as_live(-1);
    CORO_TLS_RELEASE(lender);
    coro_lender *argument = lender;
    __asm__ volatile("mov %%rsp, %%rbx\n" CORO_UNWIND_STOP "mov %1, %%rsp\n"
                     "call *%2\n"
                     "mov %%rbx, %%rsp\n" CORO_UNWIND_RESUME
                     : "+D"(argument)
                     : "r"(lender->parking_stack + sizeof lender->parking_stack), "r"(park)
                     : "rax", "rbx", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", CORO_X86_ALL);
    CORO_TLS_ACQUIRE(lender);
    count_as_live(+1);
    pthread_cleanup_pop(false);
    coro_wipe_dead_frames(lender->stack.low); /* the C library reuses the stack */

    /* From here it is an ordinary thread, whose destructors may use coroutines of their own. */
    coro_identity_here = (coro_identity){0};
    coro_here()->enrolment = NULL;
    pthread_sigmask(SIG_SETMASK, &lender->errand->mask, NULL);
    coro_heap_settle();
    return NULL;
}

static void list(coro_lender *lender) {
    coro_lock();
    lender->link = &coro_lending_state()->all;
    if ((lender->next = *lender->link))
        lender->next->link = &lender->next;
    *lender->link = lender;
    coro_unlock();
}

static void unlist(coro_lender *lender) {
    coro_lock();
    if ((*lender->link = lender->next))
        lender->next->link = lender->link;
    coro_unlock();
}

/* The thread that is joining it: none, or itself if it is detached. */
static char **joiner_of(const coro_lender *lender) {
    return (char **)(lender->thread_pointer + coro_know_glibc()->joiner_at);
}

int coro_lender_start(unsigned size_class, coro_lender **started) {
    coro_lender *lender = calloc(1, sizeof *lender);
    if (!lender)
        return ENOMEM;
    lender->size_class = size_class;
    lender->born_in = coro_era_now(); /* first, so that a change meanwhile makes it stale */
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_t thread;
    int error = pthread_mutex_init(&lender->alive, &robust);
    if (error || (error = coro_start_thread(&thread, coro_class_size(size_class), lend, lender))) {
        free(lender);
        return error;
    }
    if (!IS_JOINED)
        pthread_detach(thread);
    await(&lender->is_parked);
    CORO_TLS_ACQUIRE(lender);
    if (!IS_JOINED && *joiner_of(lender) != lender->thread_pointer)
        coro_fatal("this glibc does not mark a detached thread as 2.35 and 2.36 do");
    list(lender);
    lender->stack.low = coro_thread_stack(thread).low;
    lender->stack.size -= (uintptr_t)lender->stack.low;
    ((coro_identity *)coro_counterpart(lender->thread_pointer, &coro_identity_here))->lender =
        lender;
    if (!lender->stack.low || !coro_snapshot_take(lender)) {
        coro_lender_retire(lender);
        return ENOMEM;
    }
    *started = lender;
    return 0;
}

/* glibc gives a detached thread's pthread_t to the next new one as soon as it ends, and a late
   pthread_cancel would hit that. So the thread is joinable while it ends. */
static void end_thread(coro_lender *lender, errand *order) {
    if (IS_JOINED) {
        int state; /* a join is a cancellation point */
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
        send(lender, order);
        pthread_join((pthread_t)lender->thread_pointer, NULL);
        pthread_setcancelstate(state, &state);
    } else {
        *joiner_of(lender) = NULL;
        send(lender, order);
        pthread_mutex_lock(&lender->alive);
        pthread_mutex_consistent(&lender->alive);
        pthread_mutex_unlock(&lender->alive);
        *joiner_of(lender) = lender->thread_pointer;
    }
    pthread_mutex_destroy(&lender->alive);
}

void coro_lender_end(coro_lender *lender) {
    coro_notice_fork();
    coro_lender_part(lender);
    if (lender->inherited || lender->has_ended)
        return;
    lender->has_ended = lender->spoiled = true;
    errand order = {0};
    pthread_sigmask(SIG_SETMASK, NULL, &order.mask);
    if (lender->stack.low)
        coro_forget_stack(lender->stack);
    __atomic_store_n(&lender->errand, &order, __ATOMIC_RELAXED);
    CORO_TLS_RELEASE(lender);
    end_thread(lender, &order);
}

void coro_lender_retire(coro_lender *lender) {
    coro_lender_end(lender);
    unlist(lender);
    if (!IS_JOINED && !lender->inherited) {
        *joiner_of(lender) = NULL;
        pthread_detach((pthread_t)lender->thread_pointer);
    }
    free(lender->snapshot);
    free(lender);
}
