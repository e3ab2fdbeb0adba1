#include "cxx20/rival.h"

#ifdef __cplusplus
#include "pingpong.h"

using cxx20::generator;

static generator add_one() {
    const uintptr_t &ball = co_await generator::inbox();
    for (;;)
        co_yield ball + 1;
}

/* Any thread may resume any of them, so one that migrates is the same code. */
static uintptr_t by_resuming(const job *j) {
    generator partner = add_one();
    uintptr_t ball = 0;
    clock_start();
    for (size_t left = j->count; left; left--)
        ball = partner.send(ball) + 2;
    clock_stop();
    return ball;
}

static generator return_ball(const generator &server) {
    const uintptr_t &ball = co_await generator::inbox();
    for (;;)
        co_await server.hand(ball + 1);
}

static generator serve(const generator &returner, size_t count) {
    const uintptr_t &returned = co_await generator::inbox();
    uintptr_t ball = 0;
    while (count) {
        co_yield 0;
        for (size_t left = cxx20::take_stretch(count, 2); left; left--) {
            co_await returner.hand(ball);
            ball = returned + 2;
        }
    }
    co_return ball;
}

static uintptr_t by_transferring(const job *j) {
    generator server, returner = return_ball(server);
    server = serve(returner, j->count);
    return cxx20::time_to_the_end(server);
}

static uintptr_t run(const job *j) {
    return j->params->kind & TRANSFER ? by_transferring(j) : by_resuming(j);
}
#endif

CXX20_BASELINE(.workload = "pingpong", CXX20_RUN(run));
