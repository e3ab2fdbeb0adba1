/* 32-bit x86 assembly, inlined into both sides of the switch. See asm_x64/switch.h for the reasons.

   A context holds whichever side is not running:   [ ip | esp | ebp | esi ]

   in    ecx  the context        eax  the value
   out   ecx  the same context   eax  the other side's value

   ebp and esi are saved by hand: they are the frame pointer and clang's base pointer. There are no
   registers to carry the resumer's words in, so both sides make the same exchange. */
#ifdef CORO_RETURN_SWITCH
#include "return_switch.h"

/* As return_switch.S pushes them. */
#define CORO_SAVED_REGISTERS                                                                       \
    CORO_BEHIND(eip, words, 4), CORO_ADDRESS_BEHIND(esp, words, 5), CORO_BEHIND(edi, words, 0),    \
        CORO_BEHIND(esi, words, 1), CORO_BEHIND(ebx, words, 2), CORO_BEHIND(ebp, words, 3)
#else
#include "landing.h"
#include "x86_clobbers.h"

enum { CORO_IP, CORO_SP, CORO_BP, CORO_SI, CORO_SAVED_WORDS };

#define CORO_SAVED_REGISTERS                                                                       \
    CORO_WORD(eip, CORO_IP), CORO_WORD(esp, CORO_SP), CORO_WORD(ebp, CORO_BP),                     \
        CORO_WORD(esi, CORO_SI)

struct coro_context {
    void *words[CORO_SAVED_WORDS];
};

/* There is no addressing relative to eip. CPUs know that a call to the next instruction is only a
   way to read it, and do not expect a return. */
#ifdef __PIC__
#define CORO_X86_LANDING_TO_EDI "call 0f\n 0: pop %%edi\n add $1f - 0b, %%edi\n"
#else
#define CORO_X86_LANDING_TO_EDI "mov $1f, %%edi\n"
#endif

/* A word at a time, for want of registers. The context that wakes is in `waking`; `move` passes the
   word that ecx's context holds on to it, through the stack. esp goes last. */
/* clang-format off */
#define CORO_X86_EXCHANGE(waking, move, offset, reg) \
    "mov " #offset "(" waking "), %%edi\n" \
    move(offset) \
    "mov %%" #reg ", " #offset "(%%ecx)\n" \
    "mov %%edi, %%" #reg "\n"

#define CORO_I386_SWITCH(waking, move, last_step) \
    CORO_UNWIND_STOP \
    "mov 0(" waking "), %%ebx\n" \
    move(0) \
    CORO_X86_LANDING_TO_EDI \
    "mov %%edi, 0(%%ecx)\n" \
    CORO_X86_EXCHANGE(waking, move, 12, esi) \
    CORO_X86_EXCHANGE(waking, move, 8, ebp) \
    CORO_X86_EXCHANGE(waking, move, 4, esp) \
    last_step \
    "jmp *%%ebx\n" \
    CORO_UNWIND_RESUME \
    CORO_LANDING
/* clang-format on */

#define CORO_X86_STAY(offset) ""
#define CORO_X86_MOVE(offset) "pushl " #offset "(%%ecx)\n popl " #offset "(%%edx)\n"

#define CORO_X86_SWAP(first_lines, ...)                                                            \
    __asm__ volatile __inline__(first_lines CORO_I386_SWITCH("%%ecx", CORO_X86_STAY, "")           \
                                : "+a"(value)                                                      \
                                : "c"(context)                                                     \
                                : "ebx", "edx", "edi", __VA_ARGS__)

#define CORO_X86_ROTATE(first_lines, ...)                                                          \
    __asm__ volatile __inline__(                                                                   \
        first_lines CORO_I386_SWITCH("%%edx", CORO_X86_MOVE, "mov %%edx, %%ecx\n")                 \
        : "+a"(value), "+c"(context), "+d"(other)                                                  \
        :                                                                                          \
        : "ebx", "edi", __VA_ARGS__)

CORO_X86_OUT_OF_LINE void *coro_rotate_out_of_line(coro_context *context, coro_context *other,
                                                   void *value) {
    CORO_X86_ROTATE("", CORO_X86_ALL);
    return value;
}

CORO_INLINE void *coro_swap(coro_context *context, void *value) {
    CORO_X86_SWITCH(CORO_X86_SWAP, value = coro_rotate_out_of_line(context, context, value));
    return value;
}

CORO_INLINE void *coro_rotate(coro_context *context, coro_context *other, void *value) {
    CORO_X86_SWITCH(CORO_X86_ROTATE, value = coro_rotate_out_of_line(context, other, value));
    return value;
}

/* The first switch lands in coro_context_main as a call would:
       esp -> [ null return address | context | 12 bytes ] <- top, with the argument aligned */
static inline int coro_context_make(coro_context *context, coro_bounds stack) {
    void **frame = (void **)(void *)(stack.low + stack.size) - 5;
    frame[0] = NULL;
    frame[1] = context;
    context->words[CORO_IP] = (void *)(uintptr_t)coro_context_main;
    context->words[CORO_SP] = frame;
    context->words[CORO_BP] = NULL;
    return 0;
}
#endif

#include "inline_switch.h"
