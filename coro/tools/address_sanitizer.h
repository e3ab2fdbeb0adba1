/* AddressSanitizer's hooks. Included by sanitizers.h. */
#include <sanitizer/asan_interface.h>

/* One side of a switch, while the other runs. */
typedef struct {
    const void *low;
    size_t size;
    uintptr_t sp;
    void *fake_stack;       /* where locals live when use after return is detected */
    coro_bounds fake_roots; /* the part of it that the leak checker has been told of */
} coro_fiber_side;

typedef struct {
    coro_fiber_side own, resumer;
    coro_bounds resumer_roots;
} coro_fiber;

#ifdef __cplusplus
extern "C" {
#endif
/* In address_sanitizer.c, for the leak checker. */
void coro_fiber_show_resumer(coro_fiber *fiber);
void coro_fiber_hide_resumer(coro_fiber *fiber);
void coro_fiber_show_suspended(coro_fiber *fiber);
void coro_fiber_hide_all(coro_fiber *fiber);
void coro_wipe_dead_frames(const void *low);
#ifdef __cplusplus
}
#endif

/* Before frames are left without returning. */
#define coro_forget_frames __asan_handle_no_return
/* After all those on another stack have been. */
#define coro_forget_stack(bounds) __asan_unpoison_memory_region((bounds).low, (bounds).size)

CORO_INLINE void coro_fiber_make(coro_fiber *fiber, coro_bounds stack) {
    __builtin_memset(fiber, 0, sizeof *fiber);
    fiber->own.low = stack.low;
    fiber->own.size = stack.size;
}

CORO_INLINE void coro_fiber_start_entering(coro_fiber *fiber) {
    __sanitizer_start_switch_fiber(&fiber->resumer.fake_stack, fiber->own.low, fiber->own.size);
}

CORO_INLINE void coro_fiber_finish_entering(coro_fiber *fiber) {
    __sanitizer_finish_switch_fiber(fiber->own.fake_stack, &fiber->resumer.low,
                                    &fiber->resumer.size);
}

CORO_INLINE void coro_fiber_entering(coro_fiber *fiber) {
    fiber->resumer.sp = coro_stack_pointer();
    coro_fiber_start_entering(fiber);
}

CORO_INLINE void coro_fiber_entered(coro_fiber *fiber) {
    coro_fiber_finish_entering(fiber);
    coro_fiber_show_resumer(fiber);
}

CORO_INLINE void coro_fiber_leaving(coro_fiber *fiber) {
    fiber->own.sp = coro_stack_pointer();
    coro_wipe_dead_frames(fiber->own.low);
    __sanitizer_start_switch_fiber(&fiber->own.fake_stack, fiber->resumer.low, fiber->resumer.size);
}

CORO_INLINE void coro_fiber_left(coro_fiber *fiber) {
    __sanitizer_finish_switch_fiber(fiber->resumer.fake_stack, NULL, NULL);
    coro_fiber_show_suspended(fiber);
    coro_fiber_hide_resumer(fiber);
}

/* A fake stack is released only by leaving a fiber for good, so pretend to visit it. */
CORO_INLINE void coro_fiber_destroy(coro_fiber *fiber) {
    coro_fiber_hide_all(fiber);
    coro_fiber_start_entering(fiber);
    coro_fiber_finish_entering(fiber);
    __sanitizer_start_switch_fiber(NULL, fiber->resumer.low, fiber->resumer.size);
    __sanitizer_finish_switch_fiber(fiber->resumer.fake_stack, NULL, NULL);
    __asan_unpoison_memory_region(fiber->own.low, fiber->own.size);
}
