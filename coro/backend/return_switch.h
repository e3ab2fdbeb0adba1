/* The 2003 form of an assembly backend: an ordinary function that pushes the callee-saved
   registers, swaps the stack pointer, pops and returns. It returns to another caller than the one
   that the CPU predicts, every time. The backend's return_switch.S supplies both routines. */
#ifndef CORO_RETURN_SWITCH_H
#define CORO_RETURN_SWITCH_H

struct coro_context {
    void *words[1]; /* the stack pointer */
};

#ifdef __cplusplus
extern "C" {
#endif
void *coro_swap(coro_context *context, void *value);
/* Lays out a frame below `top` that coro_swap returns into coro_context_main(context) from. */
void *coro_first_frame(char *top, coro_context *context, void (*main)(coro_context *));
#ifdef __cplusplus
}
#endif

CORO_INLINE void *coro_rotate(coro_context *from, coro_context *to, void *value) {
    coro_context waking = *to;
    *to = *from;
    *from = waking;
    return coro_swap(from, value);
}

static inline int coro_context_make(coro_context *context, coro_bounds stack) {
    context->words[0] = coro_first_frame(stack.low + stack.size, context, coro_context_main);
    return 0;
}

#endif
