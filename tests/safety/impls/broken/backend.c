#include "core/process.h"
#include "coro.h"

#include <errno.h>
#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A large stack is no fault: some libraries give more than they are asked for. */
#define STACK (getenv("LARGE_STACKS") ? (size_t)2 << 20 : CORO_DEFAULT_STACK_SIZE)
#define MAPPING (CORO_GUARD_SIZE + STACK)

static bool is_broken(const char *how) {
    const char *chosen = getenv("BROKEN");
    return chosen && strcmp(chosen, how) == 0;
}

static void start(unsigned high, unsigned low) {
    coro_context_main((coro_context *)(uintptr_t)((uint64_t)high << 32 | low));
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    char *low = mmap(NULL, MAPPING, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (low == MAP_FAILED || is_broken("cannot-make"))
        return ENOMEM;
    stack.size = is_broken("tiny-stack") ? 8 << 10 : STACK;
    if (!is_broken("no-guard"))
        mprotect(low, MAPPING - stack.size, PROT_NONE);
    if (is_broken("stacks-not-inherited"))
        madvise(low, MAPPING, MADV_DONTFORK);
    if (is_broken("always-migrates")) {
        coro_of(context)->migrates = true;
        coro_set_state(coro_of(context), CORO_STATE_MIGRANT);
    }

    if (is_broken("shares-exceptions"))
        coro_here()->exceptions = calloc(1, sizeof(coro_exceptions));
    if (is_broken("never-unwinds"))
        coro_process.runtime.forced_unwind = NULL;

    context->mapping = low;
    getcontext(&context->own);
    context->own.uc_stack = (stack_t){.ss_sp = low + MAPPING - stack.size, .ss_size = stack.size};
    context->own.uc_link = NULL;
    uint64_t address = (uintptr_t)context;
    if (is_broken("one-launch-slot")) {
        static volatile uintptr_t launching;
        launching = (uintptr_t)context;
        sched_yield();
        address = launching;
    }
    makecontext(&context->own, (void (*)(void))start, 2, (unsigned)(address >> 32),
                (unsigned)address);
    return 0;
}

void coro_context_resume(coro_context *context) {
    if (is_broken("never-running"))
        coro_set_state(coro_of(context), CORO_STATE_MIGRANT);
    swapcontext(&context->resumer, &context->own);
    if (is_broken("never-running"))
        coro_set_state(coro_of(context), CORO_STATE_RUNNING);
    if (is_broken("resets-errno"))
        errno = 0;
    if (is_broken("resets-rounding"))
        fesetround(FE_TONEAREST);
    if (is_broken("resets-mask"))
        pthread_sigmask(SIG_SETMASK, &(sigset_t){0}, NULL);
}

void coro_context_suspend(coro_context *context) {
    if (is_broken("drops-cleanups"))
        coro_of(context)->cleanups = NULL;
    swapcontext(&context->own, &context->resumer);
}

void coro_context_destroy(coro_context *context) {
    munmap(context->mapping, MAPPING);
}

/* Not a fault: a C++ runtime that waits for a static by yielding, which shows that a probe can
   pass. The guard's first byte says that the static is ready. */
int __cxa_guard_acquire(char *guard) {
    while (guard[1])
        coro_yield(coro_here()->current, NULL);
    return guard[1] = (char)!guard[0];
}

void __cxa_guard_release(char *guard) {
    guard[0] = 1;
    guard[1] = 0;
}
