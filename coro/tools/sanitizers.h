/* Tells AddressSanitizer and ThreadSanitizer about stacks and switches. Defines CORO_SANITIZED
   when one of them is on. */
#ifndef CORO_SANITIZE_H
#define CORO_SANITIZE_H

#include "../backend/contract.h"

#ifdef __has_feature
#define CORO_COMPILED_WITH(feature) __has_feature(feature)
#else
#define CORO_COMPILED_WITH(feature) 0
#endif

/* The hooks are inlined, since they must leave no frame on a sanitizer's record of calls. */

/* For a function that switches stacks in a way that must not be recorded or padded. */
#if __has_attribute(disable_sanitizer_instrumentation)
#define CORO_UNSANITIZED __attribute__((disable_sanitizer_instrumentation, no_sanitize_address))
#else
#define CORO_UNSANITIZED __attribute__((no_sanitize_address, no_sanitize_thread))
#endif

#if defined __SANITIZE_ADDRESS__ || CORO_COMPILED_WITH(address_sanitizer)
#define CORO_SANITIZED
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

typedef struct {
    coro_bounds stack;
    const void *resumer_low;
    size_t resumer_size;
    void *fake_frames, *resumer_fake_frames;
} coro_fiber;

CORO_INLINE void coro_fiber_make(coro_fiber *fiber, coro_bounds stack) {
    fiber->stack = stack;
    fiber->fake_frames = NULL;
    __lsan_register_root_region(stack.low, stack.size);
}

CORO_INLINE void coro_fiber_entering(coro_fiber *fiber) {
    __sanitizer_start_switch_fiber(&fiber->resumer_fake_frames, fiber->stack.low,
                                   fiber->stack.size);
}

CORO_INLINE void coro_fiber_entered(coro_fiber *fiber) {
    __sanitizer_finish_switch_fiber(fiber->fake_frames, &fiber->resumer_low, &fiber->resumer_size);
}

CORO_INLINE void coro_fiber_leaving(coro_fiber *fiber) {
    __sanitizer_start_switch_fiber(&fiber->fake_frames, fiber->resumer_low, fiber->resumer_size);
}

CORO_INLINE void coro_fiber_left(coro_fiber *fiber) {
    __sanitizer_finish_switch_fiber(fiber->resumer_fake_frames, NULL, NULL);
}

/* Fake frames are released only by leaving a fiber for good, so pretend to visit it. */
CORO_INLINE void coro_fiber_destroy(coro_fiber *fiber) {
    coro_fiber_entering(fiber);
    coro_fiber_entered(fiber);
    __sanitizer_start_switch_fiber(NULL, fiber->resumer_low, fiber->resumer_size);
    coro_fiber_left(fiber);
    __asan_unpoison_memory_region(fiber->stack.low, fiber->stack.size);
    __lsan_unregister_root_region(fiber->stack.low, fiber->stack.size);
}

#elif defined __SANITIZE_THREAD__ || CORO_COMPILED_WITH(thread_sanitizer)
#define CORO_SANITIZED
#include <sanitizer/tsan_interface.h>

typedef struct {
    void *own, *resumer;
} coro_fiber;

CORO_INLINE void coro_fiber_make(coro_fiber *fiber, coro_bounds stack) {
    (void)stack;
    fiber->own = __tsan_create_fiber(0);
}

CORO_INLINE void coro_fiber_entering(coro_fiber *fiber) {
    fiber->resumer = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(fiber->own, 0);
}

CORO_INLINE void coro_fiber_leaving(coro_fiber *fiber) {
    __tsan_switch_to_fiber(fiber->resumer, 0);
}

CORO_INLINE void coro_fiber_destroy(coro_fiber *fiber) {
    __tsan_destroy_fiber(fiber->own);
}

#define coro_fiber_entered(fiber) ((void)0)
#define coro_fiber_left(fiber) ((void)0)
#endif

#endif
