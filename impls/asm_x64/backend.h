/* x86-64 assembly, inlined into both sides of the switch. */
#ifdef CORO_RETURN_SWITCH
#include "return_switch.h"

#include "inline_switch.h"

/* As return_switch.S pushes them. */
#define CORO_SAVED_REGISTERS                                                                       \
    CORO_BEHIND(rip, words, 6), CORO_ADDRESS_BEHIND(rsp, words, 7), CORO_BEHIND(r15, words, 0),    \
        CORO_BEHIND(r14, words, 1), CORO_BEHIND(r13, words, 2), CORO_BEHIND(r12, words, 3),        \
        CORO_BEHIND(rbx, words, 4), CORO_BEHIND(rbp, words, 5)
#else
#include "inline_backend.h"
#include "switch.h"

struct coro_context {
    void *words[CORO_SAVED_WORDS];
};

static inline void coro_x64_first_frame(coro_context *context, void *value, CORO_X64_RESUMER) {
    (void)value;
    coro_x64_keep_resumer(context, sp, ip, bp, bx);
    coro_context_main(context);
}

static inline int coro_context_make(coro_context *context, coro_bounds stack) {
    coro_x64_start_at(context, stack.low + stack.size, coro_x64_first_frame);
    return 0;
}

/* A leave for a coroutine that will never be woken. It saves nothing and claims no register, so its
   caller has none to push. It is not `noreturn`, which would stop a tail call to that caller. */
#define CORO_BACKEND_QUITS
CORO_INLINE void coro_context_quit(coro_context *context, void *value) {
    __asm__ volatile(CORO_X64_WAKE_SAVED : : "D"(context), "S"(value) : "memory");
}

#define coro_context_about_to_leave(context)                                                       \
    do {                                                                                           \
        CORO_LOAD_EARLY(coro_x64_word(context, CORO_IP));                                          \
        CORO_LOAD_EARLY(coro_x64_word(context, CORO_SP));                                          \
        CORO_LOAD_EARLY(coro_x64_word(context, CORO_BP));                                          \
        CORO_LOAD_EARLY(coro_x64_word(context, CORO_BX));                                          \
    } while (0)

CORO_INLINE void *coro_context_enter(coro_context *context, void *value) {
    return coro_x64_enter(context, NULL, value);
}

CORO_INLINE void *coro_context_leave(coro_context *context, void *value) {
    return coro_x64_leave(context, NULL, value);
}

CORO_INLINE void *coro_context_enter_chain(coro_context *context, void *value, coro **last) {
    (void)last;
    return coro_x64_enter_chain(context, NULL, value);
}

CORO_INLINE void *coro_context_hand_over(coro_context *from, coro_context *to, void *value) {
    return coro_x64_hand_over(from, to, value);
}
#endif
