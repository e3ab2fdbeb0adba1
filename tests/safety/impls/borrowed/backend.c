#include "coro.h"

#include <asm/prctl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static __thread coro_context *lent_to;

static void *lend(void *context) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    lent_to = context;
    sem_post(&lent_to->has_started);
    for (;;)
        syscall(SYS_pause);
    return NULL;
}

static void start(void) {
    coro_context_main(lent_to);
}

int coro_context_make(coro_context *context, coro_bounds stack) {
    sem_init(&context->has_started, 0, 0);
    int error = pthread_create(&context->lender, NULL, lend, context);
    if (error)
        return error;
    sem_wait(&context->has_started);
    getcontext(&context->own);
    context->own.uc_stack = (stack_t){.ss_sp = malloc(stack.size), .ss_size = stack.size};
    makecontext(&context->own, start, 0);
    return 0;
}

void coro_context_resume(coro_context *context) {
    context->resuming_thread = pthread_self();
    syscall(SYS_arch_prctl, ARCH_SET_FS, context->lender);
    swapcontext(&context->resumer, &context->own);
}

void coro_context_suspend(coro_context *context) {
    syscall(SYS_arch_prctl, ARCH_SET_FS, context->resuming_thread);
    swapcontext(&context->own, &context->resumer);
}

void coro_context_destroy(coro_context *context) {
    free(context->own.uc_stack.ss_sp);
}
