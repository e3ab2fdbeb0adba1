/* What the kernel says of the code that a fault interrupted. */
#ifndef CORO_SIGNAL_CONTEXT_H
#define CORO_SIGNAL_CONTEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

static inline uintptr_t coro_interrupted_stack_pointer(const ucontext_t *context) {
#if defined __x86_64__
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined __i386__
    return (uintptr_t)context->uc_mcontext.gregs[REG_ESP];
#else
    return context->uc_mcontext.sp;
#endif
}

/* x86 reports a wild pointer or a misaligned vector with SI_KERNEL. */
static inline bool coro_is_protection_fault(const ucontext_t *context) {
#ifdef __aarch64__
    (void)context;
    return false;
#else
    enum { GENERAL_PROTECTION = 13 };
    return context->uc_mcontext.gregs[REG_TRAPNO] == GENERAL_PROTECTION;
#endif
}

#endif
