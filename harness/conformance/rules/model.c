/* Random sequences of new, resume, yield, transfer and free, on several threads, against a model.
   CONFORMANCE_SEED and CONFORMANCE_STEPS choose another sequence, or a longer one. */
#include "../common.h"

enum { ACTORS = 6, WORLDS = 3, DEEPEST_NESTING = 3 };

/* What the model says of one coroutine. */
typedef struct {
    coro *handle;
    struct world *world;
    coro_state state;
    bool migrates;
    int wakes, cleanups;
    void *sent;
} actor;

/* One thread's coroutines. */
typedef struct world {
    uint64_t random;
    actor *actors[ACTORS];
    coro_step next_step;
    int nesting;
} world;

static actor *in_transit; /* a migrant, left by one thread for any other */

HELPER unsigned pick(world *w, unsigned choices) {
    w->random = w->random * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(w->random >> 33) % choices;
}

static bool is_idle(const actor *a) {
    return a && (a->state == CORO_NEW || a->state == CORO_SUSPENDED);
}

static void *wake(world *w, actor *a) {
    a->world = w;
    a->state = CORO_RUNNING;
    a->wakes++;
    return a->sent = VALUE(pick(w, 1000));
}

static void *step_out(actor *a, bool done) {
    a->state = done ? CORO_DONE : CORO_SUSPENDED;
    a->world->next_step = (coro_step){VALUE(pick(a->world, 1000)), done};
    return a->world->next_step.value;
}

static void take_turn(world *w);

static void *act(coro *self, void *arg) {
    actor *me = arg;
    CORO_BEGIN(self, my, int wakes; actor *other;);
    for (my->wakes = 1; pick(me->world, 8); my->wakes++) {
        EXPECT_EQUAL(my->wakes, me->wakes);
        if (CORO_HAS(CORO_NESTS) && me->world->nesting < DEEPEST_NESTING && !pick(me->world, 3))
            take_turn(me->world);
        my->other = me->world->actors[pick(me->world, ACTORS)];
        if (is_idle(my->other)) {
            me->state = CORO_SUSPENDED;
            CORO_TRANSFER(self, my->other->handle, wake(me->world, my->other));
        } else {
            CORO_YIELD(self, step_out(me, false));
        }
        EXPECT_EQUAL(CORO_RECEIVED, me->sent);
    }
    CORO_END(step_out(me, true));
}

static void count_cleanup(void *a) {
    ((actor *)a)->cleanups++;
}

static actor *new_actor(world *w) {
    actor *a = calloc(1, sizeof *a);
    if (!a)
        abort();
    coro_options options = {.migrates = CORO_HAS(CORO_MIGRATES) && !pick(w, 3),
                            .own_fp_mode = CORO_HAS(CORO_OWN_FP) && !pick(w, 6)};
    a->migrates = options.migrates;
    a->handle = make_with(act, a, &options);
    EXPECT(coro_defer(a->handle, count_cleanup, a));
    return a;
}

static actor *free_actor(actor *a) {
    if (a) {
        coro_free(a->handle);
        EXPECT_EQUAL(a->cleanups, 1);
        free(a);
    }
    return NULL;
}

static void resume_actor(world *w, actor *a) {
    w->next_step = (coro_step){NULL, true};
    w->nesting++;
    coro_step step = coro_resume(a->handle, is_idle(a) ? wake(w, a) : NULL);
    w->nesting--;
    EXPECT_EQUAL(step.value, w->next_step.value);
    EXPECT_EQUAL(step.done, w->next_step.done);
}

static void take_turn(world *w) {
    actor **place = &w->actors[pick(w, ACTORS)], *a = *place;
    if (!a)
        *place = new_actor(w);
    else if (a->state == CORO_RUNNING)
        return;
    else if (!pick(w, a->state == CORO_DONE ? 2 : 10))
        *place = free_actor(a);
    else if (a->migrates && !pick(w, 3))
        *place = __atomic_exchange_n(&in_transit, a, __ATOMIC_ACQ_REL);
    else
        resume_actor(w, a);

    for (int i = 0; i < ACTORS; i++) {
        if ((a = w->actors[i])) {
            EXPECT_EQUAL(coro_status(a->handle), a->state);
            EXPECT_EQUAL(a->cleanups, a->state == CORO_DONE);
        }
    }
}

static long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

static void *run_world(void *number) {
    world w = {.random = (uint64_t)(setting("CONFORMANCE_SEED", 1) * WORLDS + NUMBER(number))};
    for (long left = setting("CONFORMANCE_STEPS", 60); left > 0; left--)
        take_turn(&w);
    for (int i = 0; i < ACTORS; i++)
        free_actor(w.actors[i]);
    return NULL;
}

RULE(model, 0, "random use, on several threads where it can be, agrees with a simple model") {
    pthread_t threads[WORLDS];
    int others = CORO_HAS(CORO_THREADS) ? WORLDS - 1 : 0;
    for (int i = 0; i < others; i++)
        threads[i] = start_thread(run_world, VALUE(i));
    for (int i = others; i < WORLDS; i++)
        run_world(VALUE(i));
    for (int i = 0; i < others; i++)
        pthread_join(threads[i], NULL);
    free_actor(in_transit);
}
