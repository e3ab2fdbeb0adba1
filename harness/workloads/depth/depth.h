/* Two coroutines take turns, so that a shared stack must be copied. Each yields every other number,
   and keeps the step between them in two halves, one at each end of its live stack. A case's `size`
   is the bytes of ballast in between. */
#include "workload.h"

#include <alloca.h>

typedef struct {
    uintptr_t first;
    size_t ballast;
    const volatile unsigned char *far_half;
} side;

/* Until it holds ballast, the far half is not on its stack. */
static inline side new_side(const job *j, uintptr_t first) {
    static const volatile unsigned char half = 1;
    side made = {first, j->params->size, &half};
    return made;
}

/* Makes the caller's frame larger by the ballast. */
#define HOLD_BALLAST(own)                                                                          \
    do {                                                                                           \
        volatile unsigned char *last = (unsigned char *)alloca((own)->ballast);                    \
        last += (own)->ballast - 1;                                                                \
        *last = 1;                                                                                 \
        (own)->far_half = last;                                                                    \
    } while (0)

CORO_INLINE uintptr_t time_turns(const job *j, void *even, void *odd,
                                 uintptr_t (*resume)(void **turn)) {
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / 2; left; left--) {
        answer = fold(answer, resume(&even));
        answer = fold(answer, resume(&odd));
    }
    clock_stop();
    return answer;
}
