/* arm64 assembly, inlined into both sides of the switch. It works as asm_x64/switch.h does.

   A context holds whichever side is not running:   [ pc | sp | x29 | x19 ]

   in    x0  the context        x1  the value
   out   x0  the same context   x1  the other side's value

   x29 and x19 are saved by hand: they are the frame pointer and clang's base pointer. The clobbers
   include v8 to v15, whose low halves are callee-saved, so the compiler keeps those for our
   callers. The jump goes through x16 to a `bti j`, which suits a function's `bti c` too. */
#include "landing.h"

enum { CORO_IP, CORO_SP, CORO_FP, CORO_X19, CORO_SAVED_WORDS };

#define CORO_SAVED_REGISTERS                                                                       \
    CORO_WORD(pc, CORO_IP), CORO_WORD(sp, CORO_SP), CORO_WORD(x29, CORO_FP),                       \
        CORO_WORD(x19, CORO_X19)

struct coro_context {
    void *words[CORO_SAVED_WORDS];
};

/* clang-format off */
#define CORO_ARM64_SWITCH(waking, after_loading, last_step) \
    "ldp x16, x3, [" waking "]\n" \
    "ldp x4, x5, [" waking ", 16]\n" \
    after_loading \
    "adr x6, 1f\n" \
    "mov x7, sp\n" \
    "stp x6, x7, [x0]\n" \
    "stp x29, x19, [x0, 16]\n" \
    CORO_UNWIND_STOP \
    "mov sp, x3\n" \
    "mov x29, x4\n" \
    "mov x19, x5\n" \
    "mov x30, xzr\n" \
    last_step \
    "br x16\n" \
    CORO_UNWIND_RESUME \
    CORO_LANDING "hint 36"

#define CORO_ARM64_MOVE_RESUMER \
    "ldp x6, x7, [x0]\n" \
    "ldp x8, x9, [x0, 16]\n" \
    "stp x6, x7, [x2]\n" \
    "stp x8, x9, [x2, 16]\n"
/* clang-format on */

/* Both compilers accept the SVE predicates' names without SVE; a v register covers its z. */
#define CORO_ARM64_CLOBBERS                                                                        \
    "memory", "cc", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14",   \
        "x15", "x16", "x17", "x18", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", \
        "x30", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12",    \
        "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", \
        "v26", "v27", "v28", "v29", "v30", "v31", "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7",  \
        "p8", "p9", "p10", "p11", "p12", "p13", "p14", "p15"

CORO_INLINE void *coro_swap(coro_context *context, void *value) {
    register coro_context *x0 __asm__("x0") = context;
    register void *x1 __asm__("x1") = value;
    __asm__ volatile __inline__(CORO_ARM64_SWITCH("x0", "", "")
                                : "+r"(x1)
                                : "r"(x0)
                                : "x2", CORO_ARM64_CLOBBERS);
    return x1;
}

CORO_INLINE void *coro_rotate(coro_context *context, coro_context *other, void *value) {
    register coro_context *x0 __asm__("x0") = context;
    register void *x1 __asm__("x1") = value;
    register coro_context *x2 __asm__("x2") = other;
    __asm__ volatile __inline__(CORO_ARM64_SWITCH("x2", CORO_ARM64_MOVE_RESUMER, "mov x0, x2\n")
                                : "+r"(x0), "+r"(x1), "+r"(x2)
                                :
                                : CORO_ARM64_CLOBBERS);
    return x1;
}

/* The first switch lands in coro_context_main as a call would, with a null return address. */
static inline int coro_context_make(coro_context *context, coro_bounds stack) {
    context->words[CORO_IP] = (void *)(uintptr_t)coro_context_main;
    context->words[CORO_SP] = stack.low + stack.size;
    context->words[CORO_FP] = NULL;
    return 0;
}

#include "inline_switch.h"
