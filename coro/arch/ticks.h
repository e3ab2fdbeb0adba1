/* A rough clock that does not drain the pipeline, as clock_gettime does. */
#ifndef CORO_TICKS_H
#define CORO_TICKS_H

#include <stdint.h>

/* Goes up at least once a nanosecond, and at most a few times. */
static inline uint64_t coro_ticks(void) {
#ifdef __aarch64__
    uint64_t count, hertz;
    __asm__ volatile("mrs %0, cntvct_el0\n mrs %1, cntfrq_el0" : "=r"(count), "=r"(hertz));
    return count * (1000000000 / (hertz | 1) + 1);
#else
    return __builtin_ia32_rdtsc();
#endif
}

#endif
