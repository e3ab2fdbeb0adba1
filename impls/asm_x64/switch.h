/* The inline x86-64 switch.

   A context holds whichever side is not running:   [ ip | rsp | rbp | rbx ]

   in    rdi  the context        rsi  the value
   out   rdi  the same context   rsi  the other side's value

   Every other register is declared clobbered, so the compiler spills only what is live. rbp and rbx
   are saved by hand because a compiler may reserve them and ignore the clobber: rbp as the frame
   pointer, rbx as clang's base pointer. Nothing is pushed, so the red zone is safe.

   Both sides pass the context in rdi, so neither reloads it. Reloading it from the new stack would
   chain four dependent loads into each round trip and double its time. */
#ifndef CORO_ASM_X64_SWITCH_H
#define CORO_ASM_X64_SWITCH_H

#include "landing.h"

enum { CORO_IP, CORO_SP, CORO_BP, CORO_BX, CORO_SAVED_WORDS };

/* For debuggers; see coro/tools/debugger.h. */
#define CORO_SAVED_REGISTERS                                                                       \
    CORO_WORD(rip, CORO_IP), CORO_WORD(rsp, CORO_SP), CORO_WORD(rbp, CORO_BP),                     \
        CORO_WORD(rbx, CORO_BX)

/* clang-format off */
#define CORO_X64_SWITCH(waking, after_loading, last_step) \
    "mov 0(" waking "), %%rcx\n" \
    "mov 8(" waking "), %%r8\n" \
    "mov 16(" waking "), %%r9\n" \
    "mov 24(" waking "), %%r10\n" \
    after_loading \
    "lea 1f(%%rip), %%rax\n" \
    "mov %%rax, 0(%%rdi)\n" \
    "mov %%rsp, 8(%%rdi)\n" \
    "mov %%rbp, 16(%%rdi)\n" \
    "mov %%rbx, 24(%%rdi)\n" \
    CORO_UNWIND_STOP \
    "mov %%r8, %%rsp\n" \
    "mov %%r9, %%rbp\n" \
    "mov %%r10, %%rbx\n" \
    last_step \
    "jmp *%%rcx\n" \
    CORO_UNWIND_RESUME \
    CORO_LANDING

/* Half of that, for a side that will never be woken. */
#define CORO_X64_QUIT \
    CORO_UNWIND_STOP \
    "mov 8(%%rdi), %%rsp\n" \
    "mov 16(%%rdi), %%rbp\n" \
    "mov 24(%%rdi), %%rbx\n" \
    "jmp *0(%%rdi)\n" \
    CORO_UNWIND_RESUME
/* clang-format on */

#define CORO_X64_MOVE(offset) "mov " #offset "(%%rdi), %%rax\n mov %%rax, " #offset "(%%rdx)\n"
#define CORO_X64_MOVE_RESUMER CORO_X64_MOVE(0) CORO_X64_MOVE(8) CORO_X64_MOVE(16) CORO_X64_MOVE(24)

#define CORO_X64_SCRATCH "rax", "rcx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"

#define CORO_X86_SWAP(first_lines, ...)                                                            \
    __asm__ volatile __inline__(first_lines CORO_X64_SWITCH("%%rdi", "", "")                       \
                                : "+S"(value)                                                      \
                                : "D"(context)                                                     \
                                : "rdx", CORO_X64_SCRATCH, __VA_ARGS__)

#define CORO_X86_ROTATE(first_lines, ...)                                                          \
    __asm__ volatile __inline__(                                                                   \
        first_lines CORO_X64_SWITCH("%%rdx", CORO_X64_MOVE_RESUMER, "mov %%rdx, %%rdi\n")          \
        : "+S"(value), "+D"(context), "+d"(other)                                                  \
        :                                                                                          \
        : CORO_X64_SCRATCH, __VA_ARGS__)

#include "x86_swap.h"

#endif
