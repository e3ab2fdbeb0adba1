/* POSIX makecontext and swapcontext. Each switch is a system call, to swap the signal mask. */
#include <ucontext.h>

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_SAME_THREAD | CORO_FORKS)
#define CORO_BACKEND_POOLED_STACK
#define CORO_BACKEND_TRANSFERS
#define CORO_BACKEND_SAVES_FP_MODE

struct coro_context {
    ucontext_t own;
    ucontext_t *resumer;
};

#if defined __x86_64__
#define CORO_UCONTEXT(at)                                                                          \
    at(rip, gregs[REG_RIP]), at(rsp, gregs[REG_RSP]), at(rbp, gregs[REG_RBP]),                     \
        at(rbx, gregs[REG_RBX]), at(r12, gregs[REG_R12]), at(r13, gregs[REG_R13]),                 \
        at(r14, gregs[REG_R14]), at(r15, gregs[REG_R15])
#define CORO_UCONTEXT_WORD(member) (offsetof(ucontext_t, uc_mcontext.member) / sizeof(void *))
#define CORO_IN_OWN(name, member) CORO_WORD(name, CORO_UCONTEXT_WORD(member))
#define CORO_IN_RESUMER(name, member) CORO_BEHIND(name, resumer, CORO_UCONTEXT_WORD(member))
#define CORO_SAVED_REGISTERS CORO_UCONTEXT(CORO_IN_OWN)
#define CORO_RESUMERS_REGISTERS CORO_UCONTEXT(CORO_IN_RESUMER)
#endif
