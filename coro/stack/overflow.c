#include "../arch/signal_context.h"
#include "../backend/storage.h"
#include "../tools/function_name.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SIGNAL_STACK_CLASS = 4, /* 256 KiB, since an earlier handler runs on it too */
    LARGEST_SIGNAL_FRAME = 16 << 10,
    REACH_BELOW_SP = 4608, /* of a push, the red zone, or a probe by -fstack-check */
};

#define watch coro_process.overflow

static void say(const char *text) {
    (void)!write(STDERR_FILENO, text, strlen(text));
}

void coro_report_overflow(coro_body *body, size_t stack_size) {
    coro_line line = {0};
    bool in_kib = stack_size % 1024 == 0;
    coro_line_add(&line, "coro: stack overflow in a coroutine: raise its stack_size, now ");
    coro_line_add_number(&line, in_kib ? stack_size / 1024 : stack_size, 10);
    coro_line_add(&line, in_kib ? " KiB" : " bytes");
    if (body) {
        coro_line_add(&line, "; its body is ");
        coro_line_add_function(&line, (uintptr_t)body);
    }
    coro_line_write(&line);
}

static void report_stack(const coro_stack *stack) {
#ifndef CORO_BACKEND_BORROWS_STACKS
    if (stack->use == CORO_STACK_BORROWED) {
        say("coro: stack overflow in a signal handler\n");
        return;
    }
#endif
#ifdef CORO_BACKEND_POOLED_STACK
    coro_body *body = ((const coro *)((const char *)stack - CORO_BLOCK_SIZE))->body;
#else
    coro_body *body = NULL;
#endif
    coro_report_overflow(body, coro_class_size(stack->size_class));
}

/* An overflow is a fault at the stack pointer. Any other access to a guard is a stray pointer.
   Returns whether the address is in one. */
static bool report_guard(uintptr_t address, uintptr_t sp) {
#ifdef CORO_BACKEND_FINDS_OVERFLOWS
    size_t size;
    const coro *running = coro_context_running(&size);
    uintptr_t guard = running ? (uintptr_t)coro_bounds_of(running).low - CORO_GUARD_SIZE : 0;
    if (running && address - guard < CORO_GUARD_SIZE && sp >= guard)
        coro_report_overflow(running->body, size);
#endif
    const coro_stack *stack = coro_stack_guarded_at(address);
    if (stack && sp >= (uintptr_t)stack->low - CORO_GUARD_SIZE)
        report_stack(stack);
    return stack;
}

static void report_if_overflow(const siginfo_t *info, const ucontext_t *context) {
    uintptr_t sp = coro_interrupted_stack_pointer(context), address = (uintptr_t)info->si_addr;
    if (info->si_code == SI_KERNEL) { /* another signal's frame did not fit: there is no address */
        if (!coro_is_protection_fault(context))
            report_guard(sp - LARGEST_SIGNAL_FRAME, sp);
        return;
    }
    if (info->si_code <= 0 || address + REACH_BELOW_SP < sp || report_guard(address, sp))
        return;
    if (!CORO_HAS(CORO_STACK) && coro_here()->enrolment &&
        (address < sp || (address - sp < CORO_GUARD_SIZE && coro_is_unreadable(sp))))
        say("coro: stack overflow in a thread: coroutines without a stack run and nest on their "
            "thread's\n");
}

/* The core must show the fault, not us. One that has an address happens again when we return. */
static void die_by_default(siginfo_t *info) {
    signal(SIGSEGV, SIG_DFL);
    if ((info->si_code <= 0 || info->si_code == SI_KERNEL) &&
        syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), SIGSEGV, info) != 0)
        raise(SIGSEGV);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    int interrupted_errno = errno;
    report_if_overflow(info, context);
    errno = interrupted_errno;

    const struct sigaction *earlier = &watch.earlier;
    bool sent_by_a_process = info->si_code <= 0;
    if (earlier->sa_handler == SIG_IGN && sent_by_a_process)
        return;
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN)
        die_by_default(info);
    else if (earlier->sa_flags & SA_SIGINFO)
        earlier->sa_sigaction(number, info, context);
    else
        earlier->sa_handler(number);
}

static void install_handler(void) {
    sigaction(SIGSEGV, NULL, &watch.earlier);
    unsigned inherited =
        (unsigned)watch.earlier.sa_flags & (SA_NODEFER | SA_RESTART | SA_RESETHAND);
    struct sigaction action = {
        .sa_sigaction = on_fault,
        .sa_mask = watch.earlier.sa_mask,
        .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | inherited),
    };
    sigaction(SIGSEGV, &action, NULL);
    watch.installed = true;
}

int coro_overflow_watch_thread(coro_stack **signal_stack) {
    stack_t present;
    if (sigaltstack(NULL, &present) != 0)
        return errno;
    bool has_one = !(present.ss_flags & SS_DISABLE);
    coro_lock();
    if (!watch.installed)
        install_handler();
    *signal_stack = has_one ? NULL : coro_stack_map(SIGNAL_STACK_CLASS);
    coro_unlock();
    if (!*signal_stack)
        return has_one ? 0 : ENOMEM;
    stack_t ours = {.ss_sp = (*signal_stack)->low, .ss_size = coro_class_size(SIGNAL_STACK_CLASS)};
    return sigaltstack(&ours, NULL) == 0 ? 0 : errno;
}

void coro_overflow_unwatch_thread(coro_stack *signal_stack) {
    if (!signal_stack)
        return;
    stack_t present;
    bool in_use = sigaltstack(NULL, &present) == 0 && present.ss_sp == signal_stack->low;
    if (in_use && sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) != 0)
        return;
    coro_lock();
    coro_stacks_unmap(&signal_stack, 1);
    coro_unlock();
}

#undef watch
