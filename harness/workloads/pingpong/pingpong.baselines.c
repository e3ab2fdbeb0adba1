#include "pingpong.h"

static uintptr_t add_one(uintptr_t ball) {
    return ball + 1;
}

static uintptr_t by_calling(const job *j) {
    uintptr_t (*partner)(uintptr_t) = OPAQUE(&add_one);
    uintptr_t ball = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        ball = partner(ball) + 2;
    clock_stop();
    return ball;
}

CALLBACK_BASELINE(.workload = "pingpong", .run = by_calling);
