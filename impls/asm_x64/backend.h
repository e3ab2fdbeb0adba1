/* x86-64 assembly, inlined into both sides of the switch. */
#ifdef CORO_RETURN_SWITCH
#include "return_switch.h"

/* As return_switch.S pushes them. */
#define CORO_SAVED_REGISTERS                                                                       \
    CORO_BEHIND(rip, words, 6), CORO_ADDRESS_BEHIND(rsp, words, 7), CORO_BEHIND(r15, words, 0),    \
        CORO_BEHIND(r14, words, 1), CORO_BEHIND(r13, words, 2), CORO_BEHIND(r12, words, 3),        \
        CORO_BEHIND(rbx, words, 4), CORO_BEHIND(rbp, words, 5)
#else
#include "switch.h"

struct coro_context {
    void *words[CORO_SAVED_WORDS];
};

/* The first switch lands in coro_context_main as a call would: the context is its argument, and a
   null return address both aligns the stack and ends a backtrace. */
static inline int coro_context_make(coro_context *context, coro_bounds stack) {
    void **return_address = (void **)(void *)(stack.low + stack.size) - 1;
    *return_address = NULL;
    context->words[CORO_IP] = (void *)(uintptr_t)coro_context_main;
    context->words[CORO_SP] = return_address;
    context->words[CORO_BP] = NULL;
    return 0;
}

/* It saves nothing and claims no register, so coro_context_main has none to push. */
#define CORO_BACKEND_QUITS
CORO_INLINE __attribute__((noreturn)) void coro_context_quit(coro_context *context, void *value) {
    __asm__ volatile(CORO_X64_QUIT : : "D"(context), "S"(value) : "memory");
    __builtin_unreachable();
}
#endif

#include "inline_switch.h"
