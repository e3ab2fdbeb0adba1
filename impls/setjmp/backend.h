/* _setjmp and _longjmp between stacks, with no ucontext. */
#include <setjmp.h>

#define CORO_CAPABILITIES                                                                          \
    (CORO_STACK | CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS |       \
     CORO_OWN_FP | CORO_SAME_THREAD | CORO_FORKS)
#define CORO_BACKEND_POOLED_STACK
#define CORO_BACKEND_TRANSFERS

struct coro_context {
    jmp_buf own;
    jmp_buf *resumer;
    char *top; /* of the stack, until the first switch to it */
};

/* glibc and musl use the same words of a jmp_buf, but glibc scrambles the three addresses. */
#ifdef __x86_64__
#ifdef __GLIBC__
#define CORO_JMP_ADDRESS , .is_scrambled = true
#else
#define CORO_JMP_ADDRESS
#endif
#define CORO_JMP_BUF(at)                                                                           \
    at(rip, 7 CORO_JMP_ADDRESS), at(rsp, 6 CORO_JMP_ADDRESS), at(rbp, 1 CORO_JMP_ADDRESS),         \
        at(rbx, 0), at(r12, 2), at(r13, 3), at(r14, 4), at(r15, 5)
#define CORO_IN_OWN(name, ...) CORO_WORD(name, __VA_ARGS__)
#define CORO_IN_RESUMER(name, ...) CORO_BEHIND(name, resumer, __VA_ARGS__)
#define CORO_SAVED_REGISTERS CORO_JMP_BUF(CORO_IN_OWN)
#define CORO_RESUMERS_REGISTERS CORO_JMP_BUF(CORO_IN_RESUMER)
#endif
