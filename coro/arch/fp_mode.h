/* The floating-point mode: rounding, exception masks and flush-to-zero. fegetmode would do, but
   costs a call and is missing from musl. */
#ifndef CORO_FP_MODE_H
#define CORO_FP_MODE_H

#include <stdint.h>

#ifdef __aarch64__

typedef uint32_t coro_fp_mode;

static inline void coro_fp_mode_save(coro_fp_mode *mode) {
    uint64_t fpcr;
    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));
    *mode = (uint32_t)fpcr;
}

/* Writing the register stalls the pipeline, so it is skipped when nothing would change. */
static inline void coro_fp_mode_exchange(coro_fp_mode *leaving, const coro_fp_mode *arriving) {
    coro_fp_mode_save(leaving);
    if (*leaving != *arriving)
        __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)*arriving) : "memory");
}

#else

/* MXCSR also holds SSE's sticky exception flags, which therefore go with the mode. */
typedef struct {
    uint32_t mxcsr;
    uint16_t x87;
} coro_fp_mode;

enum { CORO_X87_EXCEPTIONS = 0x3f };

static inline void coro_fp_mode_save(coro_fp_mode *mode) {
    __asm__ volatile("stmxcsr %0\n fnstcw %1" : "=m"(mode->mxcsr), "=m"(mode->x87));
}

/* The x87's flags stay with the thread, and one that is set traps as soon as it is unmasked. Those
   in MXCSR do not, and fetestexcept reads both, so the side that raised them keeps them there. */
static inline void coro_fp_mode_take_x87_flags(coro_fp_mode *leaving) {
    uint16_t status;
    __asm__ volatile("fnstsw %0\n fnclex" : "=m"(status));
    leaving->mxcsr |= status & CORO_X87_EXCEPTIONS;
}

/* No comparison first: waiting for what stmxcsr stores costs more than loading the same value. */
static inline void coro_fp_mode_exchange(coro_fp_mode *leaving, const coro_fp_mode *arriving) {
    coro_fp_mode_save(leaving);
    if (__builtin_expect(~arriving->x87 & CORO_X87_EXCEPTIONS, 0))
        coro_fp_mode_take_x87_flags(leaving);
    __asm__ volatile("ldmxcsr %0\n fldcw %1"
                     :
                     : "m"(arriving->mxcsr), "m"(arriving->x87)
                     : "memory");
}

#endif
#endif
