/* Coroutines, blocks and stacks for probes. */
#include "probe.h"
#include "thread_stack.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static coro *made(coro *c) {
    if (!c)
        probe_error("could not set up: coro_new: %s", strerror(errno));
    return c;
}

coro *probe_new(coro_body *body, void *arg) {
    return made(coro_new(body, arg, NULL));
}

coro *probe_new_migrant(coro_body *body, void *arg) {
    return made(coro_new(body, arg, &(coro_options){.migrates = true}));
}

coro_bounds probe_thread_stack(void) {
    coro_bounds stack = coro_thread_stack(pthread_self());
    PROBE_SET_UP(stack.size);
    return stack;
}

void *probe_malloc(size_t size) {
    void *block = malloc(size);
    if (!block)
        probe_error("could not set up: malloc(%zu) failed", size);
    return block;
}

void probe_free(void *block) {
    free(block);
}

/* No backend takes a caller's stack, and not every C library has makecontext. */
void probe_call_below(void *arg, void (*function)(void *arg), uintptr_t top);
__asm__(".pushsection .text\n .balign 16\n"
        ".globl probe_call_below\n .hidden probe_call_below\n .type probe_call_below, %function\n"
        "probe_call_below:\n"
#if defined __x86_64__
        "push %rbp\n mov %rsp, %rbp\n mov %rdx, %rsp\n call *%rsi\n leave\n ret\n"
#elif defined __i386__
        "push %ebp\n mov %esp, %ebp\n mov 16(%ebp), %esp\n sub $12, %esp\n"
        "push 8(%ebp)\n call *12(%ebp)\n leave\n ret\n"
#else
        "stp x29, x30, [sp, -16]!\n mov x29, sp\n mov sp, x2\n blr x1\n"
        "mov sp, x29\n ldp x29, x30, [sp], 16\n ret\n"
#endif
        ".popsection");

void probe_call_on_stack(coro_bounds stack, void (*function)(void *arg), void *arg) {
    probe_call_below(arg, function, ((uintptr_t)stack.low + stack.size) & ~(uintptr_t)15);
}
