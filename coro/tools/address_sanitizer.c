/* LeakSanitizer scans only the stack that a thread is on, and that stack's fake frames. This shows
   it the resumer's while a coroutine runs, and a coroutine's fake frames while it is suspended. */
#include "sanitizers.h"

#if defined __SANITIZE_ADDRESS__ || CORO_COMPILED_WITH(address_sanitizer)
#include <sanitizer/lsan_interface.h>

enum {
    SWITCH_FRAMES = 512, /* below the stack pointer, a switch that is a call saves registers */
    DEAD_FRAMES = 8 << 10,
    LARGEST_FAKE_STACK = 64 << 20,
};

CORO_UNSANITIZED static void set_roots(coro_bounds *roots, coro_bounds wanted) {
    if (roots->low == wanted.low && roots->size == wanted.size)
        return;
    if (wanted.size)
        __lsan_register_root_region(wanted.low, wanted.size);
    if (roots->size)
        __lsan_unregister_root_region(roots->low, roots->size);
    *roots = wanted;
}

CORO_UNSANITIZED static coro_bounds live_part(const coro_fiber_side *side) {
    uintptr_t low = (uintptr_t)side->low, top = low + side->size;
    if (side->sp > low + SWITCH_FRAMES && side->sp <= top)
        low = (side->sp - SWITCH_FRAMES) & -sizeof(void *);
    return (coro_bounds){(char *)low, top - low};
}

/* Widens `span` over each fake frame that the words point into. The dead frames in between are
   poisoned, which the leak checker respects. */
CORO_UNSANITIZED static void cover(coro_bounds *span, void *fake_stack, const void *start,
                                   const void *end) {
    for (void *const *word = start; fake_stack && word < (void *const *)end; word++) {
        void *low, *high;
        if ((uintptr_t)*word - (uintptr_t)fake_stack >= LARGEST_FAKE_STACK ||
            !__asan_addr_is_in_fake_stack(fake_stack, *word, &low, &high))
            continue;
        if (span->size && span->low + span->size > (char *)high)
            high = span->low + span->size;
        if (!span->size || (char *)low < span->low)
            span->low = low;
        span->size = (size_t)((char *)high - span->low);
    }
}

/* The control block, which lies above the coroutine's stack, holds registers of either side. */
CORO_UNSANITIZED static void show_fake_frames(const coro_fiber *fiber, coro_fiber_side *side) {
    coro_bounds span = side->fake_roots, live = live_part(side);
    cover(&span, side->fake_stack, live.low, live.low + live.size);
    cover(&span, side->fake_stack, (const char *)fiber->own.low + fiber->own.size, fiber);
    set_roots(&side->fake_roots, span);
}

CORO_UNSANITIZED void coro_fiber_show_resumer(coro_fiber *fiber) {
    set_roots(&fiber->resumer_roots, live_part(&fiber->resumer));
    show_fake_frames(fiber, &fiber->resumer);
}

CORO_UNSANITIZED void coro_fiber_hide_resumer(coro_fiber *fiber) {
    set_roots(&fiber->resumer_roots, (coro_bounds){0});
    set_roots(&fiber->resumer.fake_roots, (coro_bounds){0});
}

CORO_UNSANITIZED void coro_fiber_show_suspended(coro_fiber *fiber) {
    show_fake_frames(fiber, &fiber->own);
}

CORO_UNSANITIZED void coro_fiber_hide_all(coro_fiber *fiber) {
    coro_fiber_hide_resumer(fiber);
    set_roots(&fiber->own.fake_roots, (coro_bounds){0});
}

/* What calls have left behind on a stack would hide their leaks. */
CORO_UNSANITIZED __attribute__((noinline)) void coro_wipe_dead_frames(const void *low) {
    if (coro_stack_pointer() - (uintptr_t)low < 2 * (size_t)DEAD_FRAMES)
        return;
    volatile uintptr_t *dead = __builtin_alloca(DEAD_FRAMES);
    for (size_t i = 0; i < DEAD_FRAMES / sizeof *dead; i++)
        dead[i] = 0;
}
#endif
