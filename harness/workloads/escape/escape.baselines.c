/* As CLU does it: the iterator calls the loop's body, on one stack, until that says to stop. */
#include "workload.h"

typedef struct {
    uintptr_t answer, last;
} loop;

static bool loop_body(uintptr_t item, loop *state) {
    if (item == state->last)
        return false;
    state->answer = fold(state->answer, item);
    return true;
}

static void numbers_with_cleanup(bool (*body)(uintptr_t, loop *), loop *state,
                                 uintptr_t *cleanups) {
    for (uintptr_t number = 0; body(number, state);)
        number++;
    ++*cleanups;
}

static uintptr_t by_calling(const job *j) {
    loop state = {0, j->params->size};
    uintptr_t cleanups = 0;
    clock_start();
    for (size_t left = j->count; left; left--) {
        numbers_with_cleanup(OPAQUE(&loop_body), &state, &cleanups);
        state.answer = fold(state.answer, cleanups);
    }
    clock_stop();
    return state.answer;
}

CALLBACK_BASELINE(.workload = "escape", .run = by_calling);
