#include "overflow.h"
#include "map.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    SIGNAL_STACK_CLASS = 4, /* 256 KiB, since an earlier handler runs on it too */
    LARGEST_SIGNAL_FRAME = 16 << 10,
};

static struct sigaction earlier;
static __thread coro_stack *signal_stack;

static uintptr_t interrupted_stack_pointer(const ucontext_t *context) {
#if defined __x86_64__
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined __i386__
    return (uintptr_t)context->uc_mcontext.gregs[REG_ESP];
#else
    return context->uc_mcontext.sp;
#endif
}

/* x86 reports a wild pointer or a misaligned vector with SI_KERNEL too. */
static bool is_protection_fault(const ucontext_t *context) {
#ifdef __aarch64__
    (void)context;
    return false;
#else
    enum { GENERAL_PROTECTION = 13 };
    return context->uc_mcontext.gregs[REG_TRAPNO] == GENERAL_PROTECTION;
#endif
}

static bool is_overflow(const siginfo_t *info, const ucontext_t *context) {
    if (info->si_code == SI_KERNEL) /* another signal's frame did not fit: there is no address */
        return !is_protection_fault(context) &&
               coro_stack_guard_contains(interrupted_stack_pointer(context) - LARGEST_SIGNAL_FRAME);
    return info->si_code > 0 && coro_stack_guard_contains((uintptr_t)info->si_addr);
}

static void die_by_default(void) {
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

static void pass_on(int number, siginfo_t *info, void *context) {
    struct sigaction action = earlier;
    if (action.sa_flags & SA_RESETHAND)
        earlier.sa_handler = SIG_DFL;
    bool sent_by_a_process = info->si_code <= 0;
    if (action.sa_handler == SIG_IGN && sent_by_a_process)
        return;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
        die_by_default();
    else if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    static const char message[] = "coro: stack overflow in a coroutine: raise its stack_size\n";
    if (is_overflow(info, context)) {
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
        die_by_default();
    } else {
        pass_on(number, info, context);
    }
}

static void install_handler(void) {
    sigaction(SIGSEGV, NULL, &earlier);
    struct sigaction action = {
        .sa_sigaction = on_fault,
        .sa_mask = earlier.sa_mask,
        .sa_flags = SA_SIGINFO | SA_ONSTACK | (earlier.sa_flags & (SA_NODEFER | SA_RESTART)),
    };
    sigaction(SIGSEGV, &action, NULL);
}

int coro_overflow_watch_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);

    stack_t present;
    if (sigaltstack(NULL, &present) != 0)
        return errno;
    if (!(present.ss_flags & SS_DISABLE))
        return 0;
    signal_stack = coro_stack_map(SIGNAL_STACK_CLASS);
    if (!signal_stack)
        return ENOMEM;
    stack_t ours = {.ss_sp = signal_stack->low, .ss_size = coro_class_size(SIGNAL_STACK_CLASS)};
    return sigaltstack(&ours, NULL) == 0 ? 0 : errno;
}

void coro_overflow_unwatch_thread(void) {
    if (!signal_stack)
        return;
    stack_t present;
    bool in_use = sigaltstack(NULL, &present) == 0 && present.ss_sp == signal_stack->low;
    if (!in_use || sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0)
        coro_stacks_unmap(&signal_stack, 1);
    signal_stack = NULL;
}
