/* One way of switching, chosen with -DSWITCH_name, behind task_yield and task_resume. The default
   is coro.h. */
#ifndef SWITCH_H
#define SWITCH_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct task task;
__attribute__((noreturn)) void task_main(void); /* runs `starting` */
extern task *starting;

#define SWITCH_INLINE static inline __attribute__((always_inline))

#if defined SWITCH_swapcontext
#include <ucontext.h>
typedef ucontext_t context;
#define switch_context(from, to) swapcontext(from, to)

static inline void make(context *c, char *low, char *top) {
    getcontext(c);
    c->uc_stack.ss_sp = low;
    c->uc_stack.ss_size = (size_t)(top - low);
    makecontext(c, task_main, 0);
}

#elif defined SWITCH_longjmp
#include <setjmp.h>
typedef struct {
    jmp_buf registers;
    char *top;
} context;

__attribute__((noinline, noreturn, unused)) static void jump_to(context *to) {
    char *top = to->top;
    to->top = 0;
    if (top)
        __asm__ volatile("mov %0, %%rsp\n call *%1" : : "r"(top), "r"(task_main) : "memory");
    _longjmp(to->registers, 1);
}

__attribute__((noinline, unused)) static void switch_context(context *from, context *to) {
    if (!_setjmp(from->registers))
        jump_to(to);
}

static inline void make(context *c, char *low, char *top) {
    (void)low;
    c->top = top;
}

#elif defined SWITCH_pushing
typedef void **context;
void swap_stacks(context *from, context *to); /* in scheduler.c, with no unwind table */
#define switch_context swap_stacks

static inline void make(context *c, char *low, char *top) {
    (void)low;
    *c = (void **)(void *)top - 8;
    (*c)[6] = (void *)task_main;
}

#elif defined SWITCH_inline
typedef struct {
    void *ip, *sp, *bp, *bx;
} context;

/* Unlike ours, it restores rbp and rbx on the side that wakes. */
SWITCH_INLINE void switch_context(context *from, context *to) {
    __asm__ volatile("lea 1f(%%rip), %%rax\n mov %%rax, (%0)\n mov %%rsp, 8(%0)\n"
                     "mov %%rbp, 16(%0)\n mov %%rbx, 24(%0)\n mov 8(%1), %%rsp\n jmp *(%1)\n"
                     "1: mov 16(%1), %%rbp\n mov 24(%1), %%rbx"
                     : "+D"(from), "+S"(to)
                     :
                     : "rax", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
                       "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                       "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory",
                       "cc");
}

static inline void make(context *c, char *low, char *top) {
    (void)low;
    c->ip = (void *)task_main;
    c->sp = top - sizeof(void *);
}

#else
#define SWITCH_coro
#endif

#ifdef __cplusplus
}
#endif

#ifdef SWITCH_coro
#include "coro.h"

struct task {
    coro *self;
    void (*body)(task *);
    int is_done;
};

#define task_yield(t) ((void)coro_yield((t)->self, 0))
#define task_resume(t) ((void)coro_resume((t)->self, 0))
#else
struct task {
    context own, resumer;
    void (*body)(task *);
    int is_done;
};

#define task_yield(t) ((void)switch_context(&(t)->own, &(t)->resumer))
#define task_resume(t) ((void)switch_context(&(t)->resumer, &(t)->own))
#endif

#endif
