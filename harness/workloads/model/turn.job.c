/* What a task does in a turn, and what that must come to. */
#include "load.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

/* A turn reads and writes a word in each KiB of live stack, as calls and returns would. */
enum { MARK_EVERY = 1024 };

static uint32_t marks_of(const model_task *t) {
    return (t->live_bytes + MARK_EVERY - 1) / MARK_EVERY;
}

static volatile uint32_t *mark_in(void *live, uint32_t number) {
    return (volatile uint32_t *)live + (size_t)number * (MARK_EVERY / sizeof(uint32_t));
}

static uint32_t work(uint32_t value, uint64_t steps) {
    for (; steps; steps--)
        value = OPAQUE(next_random(value));
    return value;
}

int64_t model_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec - model_load.phase_start;
}

void *model_on_heap(size_t bytes) {
    void *memory = bytes ? malloc(bytes) : NULL;
    if (bytes && !memory)
        job_cannot_make(ENOMEM);
    return memory;
}

void model_fill(const model_task *t, void *live) {
    for (uint32_t i = 0, marks = marks_of(t); i < marks; i++)
        *mark_in(live, i) = t->mark;
}

/* The clock is read at full load too, so that a turn costs the same in both phases. */
CORO_INLINE void take_turn(model_task *t, void *live, bool was_kept) {
    arrival *own = t->next_arrival;
    own->started = model_now();
    t->next_arrival = own->later;
    while (own == model_load.stalling && model_now() < own->started + model_load.stall_ns)
        continue;
    uint32_t value = t->value;
    for (uint32_t i = 0, marks = marks_of(t); i < marks; i++) {
        uint32_t mark = was_kept ? *mark_in(live, i) : t->mark;
        *mark_in(live, i) = mark + 1;
        value += mark;
    }
    t->mark++;
    t->value = work(value + 1, model_load.steps);
}

void model_turn(model_task *t, void *live) {
    take_turn(t, live, true);
}

void model_turn_afresh(model_task *t, void *frames) {
    take_turn(t, frames, false);
}

/* From the quickest of many tries, since an interruption only ever adds time. */
uint64_t model_steps_for(double ns) {
    enum { TRIES = 100, STEPS = 100000 };
    double least = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        int64_t start = model_now();
        work(0, STEPS);
        least = fmin(least, (double)(model_now() - start));
    }
    return (uint64_t)(ns * STEPS / fmax(least, 1) + 0.5);
}

/* Any number of steps of work comes to one multiplication and one addition. */
uintptr_t model_expected(const job *j) {
    (void)j;
    uint32_t addend = work(0, model_load.steps), factor = work(1, model_load.steps) - addend;
    uintptr_t answer = 0;
    for (const model_task *t = model_load.tasks; t < model_load.tasks + model_load.task_count;
         t++) {
        uint32_t value = t->value, mark = t->mark;
        for (const arrival *a = t->next_arrival; a; a = a->later)
            value = (value + marks_of(t) * mark++ + 1) * factor + addend;
        answer = fold(answer, value);
    }
    return answer;
}
