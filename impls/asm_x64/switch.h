/* The inline x86-64 switch.

   A context holds whichever side is not running:   [ ip | rsp | rbp | rbx ]

   rdi                the context, in and out
   rsi                the value that is sent, and then the other side's
   rcx, rdx, r8, r9   the resumer's four words, on their way in and on their way back

   Every other register is declared clobbered, so the compiler spills only what is live. rbp and rbx
   are saved by hand because a compiler may reserve them and ignore the clobber: rbp as the frame
   pointer, rbx as clang's base pointer. Nothing is pushed, so the red zone is safe.

   Both sides pass the context in rdi, so neither reloads it. Reloading it from the new stack would
   chain four dependent loads into each round trip and double its time.

   The resumer's words are stored by the coroutine when it wakes, and loaded when it yields, both in
   C. So the compiler can keep them in registers in between. A scheduler's next turn then does not
   wait for a control block that may have missed the cache.

   A backend that switches more than this first defines the two hooks below. */
#ifndef CORO_ASM_X64_SWITCH_H
#define CORO_ASM_X64_SWITCH_H

#include "landing.h"
#include "x86_clobbers.h"

/* Instructions that come first, and may use r10 and r11. A hand-over's target is in rax. */
#ifndef CORO_X64_BEFORE_SWAP
#define CORO_X64_BEFORE_SWAP ""
#define CORO_X64_BEFORE_HAND_OVER ""
#endif

enum { CORO_IP, CORO_SP, CORO_BP, CORO_BX, CORO_SAVED_WORDS };

/* For debuggers; see coro/tools/debugger.h. */
#define CORO_SAVED_REGISTERS                                                                       \
    CORO_WORD(rip, CORO_IP), CORO_WORD(rsp, CORO_SP), CORO_WORD(rbp, CORO_BP),                     \
        CORO_WORD(rbx, CORO_BX)

/* clang-format off */
#define CORO_X64_SAVE \
    "lea 1f(%%rip), %%r10\n" \
    "mov %%r10, 0(%%rdi)\n" \
    "mov %%rsp, 8(%%rdi)\n" \
    "mov %%rbp, 16(%%rdi)\n" \
    "mov %%rbx, 24(%%rdi)\n"

#define CORO_X64_WAKE_SAVED \
    CORO_UNWIND_STOP \
    "mov 8(%%rdi), %%rsp\n" \
    "mov 16(%%rdi), %%rbp\n" \
    "mov 24(%%rdi), %%rbx\n" \
    "jmp *0(%%rdi)\n" \
    CORO_UNWIND_RESUME

#define CORO_X64_CARRY \
    "lea 1f(%%rip), %%rcx\n" \
    "mov %%rsp, %%rdx\n" \
    "mov %%rbp, %%r8\n" \
    "mov %%rbx, %%r9\n"

#define CORO_X64_WAKE_CARRIED \
    CORO_UNWIND_STOP \
    "mov %%rdx, %%rsp\n" \
    "mov %%r8, %%rbp\n" \
    "mov %%r9, %%rbx\n" \
    "jmp *%%rcx\n" \
    CORO_UNWIND_RESUME

/* What coro_x64_keep_resumer does, for a coroutine that wakes in assembly. */
#define CORO_ON_LANDING \
    "mov %%rcx, 0(%%rdi)\n" \
    "mov %%rdx, 8(%%rdi)\n" \
    "mov %%r8, 16(%%rdi)\n" \
    "mov %%r9, 24(%%rdi)\n"
/* clang-format on */

#define CORO_X64_SCRATCH "r10", "r11", "r12", "r13", "r14", "r15"

/* In the order of a function's arguments, after rdi and rsi. */
#define CORO_X64_RESUMER void *sp, void *ip, void *bp, void *bx

/* ThreadSanitizer must not see these accesses: they are part of the switch, and lie outside the
   ordering that it is told of. */
#ifdef CORO_THREAD_SANITIZED
#define CORO_X64_UNSEEN CORO_UNSANITIZED __attribute__((noinline, unused)) static
#else
#define CORO_X64_UNSEEN CORO_INLINE
#endif

/* Whatever a switch in wakes does this first. */
CORO_X64_UNSEEN void coro_x64_keep_resumer(coro_context *context, CORO_X64_RESUMER) {
    void **words = (void **)(void *)context;
    words[CORO_IP] = ip;
    CORO_STORE_APART();
    words[CORO_SP] = sp;
    CORO_STORE_APART();
    words[CORO_BP] = bp;
    CORO_STORE_APART();
    words[CORO_BX] = bx;
}

CORO_X64_UNSEEN void *coro_x64_word(const coro_context *context, int index) {
    return ((void *const *)(const void *)context)[index];
}

/* The statements below use the variables `context`, `value` and `to`. */

#define CORO_X64_IN CORO_X64_BEFORE_SWAP CORO_X64_CARRY CORO_X64_WAKE_SAVED CORO_LANDING
#define CORO_X64_IN_CLOBBERS "rax", "rcx", "rdx", "r8", "r9", CORO_X64_SCRATCH

#define CORO_X64_ENTER(first_lines, ...)                                                           \
    __asm__ volatile __inline__(first_lines CORO_X64_IN                                            \
                                : "+S"(value)                                                      \
                                : "D"(context)                                                     \
                                : CORO_X64_IN_CLOBBERS, __VA_ARGS__)

#define CORO_X64_ENTER_CHAIN(first_lines, ...)                                                     \
    __asm__ volatile __inline__(first_lines CORO_X64_IN                                            \
                                : "+S"(value), "+D"(context)                                       \
                                :                                                                  \
                                : CORO_X64_IN_CLOBBERS, __VA_ARGS__)

/* A call would destroy a variable that is tied to a register, so nothing comes between those and
   the statement. */
#define CORO_X64_SUSPEND(instructions, in_rax, ...)                                                \
    do {                                                                                           \
        void *ip = coro_x64_word(context, CORO_IP), *sp = coro_x64_word(context, CORO_SP);         \
        void *bp = coro_x64_word(context, CORO_BP), *bx = coro_x64_word(context, CORO_BX);         \
        register void *r8 __asm__("r8") = bp;                                                      \
        register void *r9 __asm__("r9") = bx;                                                      \
        __asm__ volatile __inline__(instructions CORO_LANDING                                      \
                                    : "+S"(value), "+c"(ip), "+d"(sp), "+r"(r8), "+r"(r9),         \
                                      in_rax(to)                                                   \
                                    : "D"(context)                                                 \
                                    : CORO_X64_SCRATCH, __VA_ARGS__);                              \
        bp = r8, bx = r9;                                                                          \
        coro_x64_keep_resumer(context, sp, ip, bp, bx);                                            \
    } while (0)

#define CORO_X64_LEAVE(first_lines, ...)                                                           \
    CORO_X64_SUSPEND(first_lines CORO_X64_BEFORE_SWAP CORO_X64_SAVE CORO_X64_WAKE_CARRIED, "=a",   \
                     __VA_ARGS__)

#define CORO_X64_HAND_OVER(first_lines, ...)                                                       \
    CORO_X64_SUSPEND(first_lines CORO_X64_BEFORE_HAND_OVER CORO_X64_SAVE                           \
                     "mov %%rax, %%rdi\n" CORO_X64_WAKE_SAVED,                                     \
                     "+a", __VA_ARGS__)

/* Defines a switch, and the copy that is called where its clobbers cannot be known. */
#define CORO_X64_DEFINE(name, statement)                                                           \
    CORO_X86_OUT_OF_LINE void *name##_out_of_line(coro_context *context, coro_context *to,         \
                                                  void *value) {                                   \
        (void)to;                                                                                  \
        statement("", CORO_X86_ALL);                                                               \
        return value;                                                                              \
    }                                                                                              \
    CORO_INLINE void *name(coro_context *context, coro_context *to, void *value) {                 \
        (void)to;                                                                                  \
        CORO_X86_SWITCH(statement, value = name##_out_of_line(context, to, value));                \
        return value;                                                                              \
    }

/* Only a hand-over has a `to`. After entering a chain, any context may be the one to come back. */
CORO_X64_DEFINE(coro_x64_enter, CORO_X64_ENTER)
CORO_X64_DEFINE(coro_x64_enter_chain, CORO_X64_ENTER_CHAIN)
CORO_X64_DEFINE(coro_x64_leave, CORO_X64_LEAVE)
CORO_X64_DEFINE(coro_x64_hand_over, CORO_X64_HAND_OVER)

/* What a new context runs: the first switch lands there as a call would. */
typedef void coro_x64_entry(coro_context *context, void *value, CORO_X64_RESUMER);

/* A null return address both aligns the stack and ends a backtrace. */
CORO_X64_UNSEEN void coro_x64_start_at(coro_context *context, char *top, coro_x64_entry *entry) {
    void **words = (void **)(void *)context, **return_address = (void **)(void *)top - 1;
    *return_address = NULL;
    words[CORO_IP] = (void *)(uintptr_t)entry;
    words[CORO_SP] = return_address;
    words[CORO_BP] = NULL;
}

#endif
