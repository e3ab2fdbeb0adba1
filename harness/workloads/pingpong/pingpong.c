#include "pingpong.h"
#include "contender.h"

static void *add_one(coro *self, void *arg) {
    CORO_BEGIN(self, my);
    CORO_YIELD(self, arg);
    for (;;)
        CORO_YIELD(self, (char *)CORO_RECEIVED + 1);
    CORO_END(NULL);
}

static uintptr_t by_resuming(const job *j) {
    coro_options options = {.own_fp_mode = j->params->kind & OWN_FP,
                            .migrates = j->params->kind & MIGRATES};
    coro *partner = make(add_one, NULL, &options);
    uintptr_t ball = next_number(partner);
    clock_start();
    for (size_t left = j->count; left; left--)
        ball = (uintptr_t)coro_resume(partner, (void *)ball).value + 2;
    clock_stop();
    coro_free(partner);
    return ball;
}

typedef struct {
    coro *server, *returner;
    size_t count;
} rally;

static void *return_ball(coro *self, void *arg) {
    const rally *game = arg;
    CORO_BEGIN(self, my);
    CORO_YIELD(self, NULL);
    for (;;)
        CORO_TRANSFER(self, game->server, (char *)CORO_RECEIVED + 1);
    CORO_END(NULL);
}

static void *serve(coro *self, void *arg) {
    const rally *game = arg;
    CORO_BEGIN(self, my, size_t left; uintptr_t ball;);
    my->ball = 0;
    for (my->left = game->count; my->left; my->left--) {
        CORO_TRANSFER(self, game->returner, (void *)my->ball);
        my->ball = (uintptr_t)CORO_RECEIVED + 2;
    }
    CORO_END((void *)my->ball);
}

static uintptr_t by_transferring(const job *j) {
    rally game = {.count = j->count};
    game.server = make(serve, &game, NULL);
    game.returner = make(return_ball, &game, NULL);
    coro_resume(game.returner, NULL);
    clock_start();
    uintptr_t ball = next_number(game.server);
    clock_stop();
    coro_free(game.server);
    coro_free(game.returner);
    return ball;
}

static uintptr_t run(const job *j) {
    return j->params->kind == TRANSFER ? by_transferring(j) : by_resuming(j);
}

CONTENDER(.workload = "pingpong", .run = run);
