/* Tells AddressSanitizer and ThreadSanitizer about stacks and switches. Defines CORO_SANITIZED
   when one of them is on. The hooks are inlined, since they must leave no frame on a sanitizer's
   record of calls. */
#ifndef CORO_SANITIZERS_H
#define CORO_SANITIZERS_H

#include "../backend/contract.h"
#include "../backend/cpu.h"

/* For a function that switches stacks in a way that must not be recorded or padded. */
#if __has_attribute(disable_sanitizer_instrumentation)
#define CORO_UNSANITIZED __attribute__((disable_sanitizer_instrumentation, no_sanitize_address))
#else
#define CORO_UNSANITIZED __attribute__((no_sanitize_address, no_sanitize_thread))
#endif

#ifdef __has_feature
#define CORO_COMPILED_WITH(feature) __has_feature(feature)
#else
#define CORO_COMPILED_WITH(feature) 0
#endif

#if defined __SANITIZE_ADDRESS__ || CORO_COMPILED_WITH(address_sanitizer)
#define CORO_SANITIZED
#include "address_sanitizer.h"

#elif defined __SANITIZE_THREAD__ || CORO_COMPILED_WITH(thread_sanitizer)
#define CORO_SANITIZED
#define CORO_THREAD_SANITIZED
#define CORO_SANITIZED_THROUGHOUT "with_fsanitize_thread"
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

#elif CORO_COMPILED_WITH(memory_sanitizer)
#define CORO_SANITIZED_THROUGHOUT "with_fsanitize_memory"
#endif

#ifndef coro_forget_frames
#define coro_forget_frames() ((void)0)
#define coro_forget_stack(bounds) ((void)0)
#define coro_wipe_dead_frames(low) ((void)0)
#endif

#endif
