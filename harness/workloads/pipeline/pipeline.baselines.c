#include "pipeline.h"

typedef struct stage {
    void (*accept)(struct stage *self, uintptr_t item);
    uintptr_t answer;
} stage;

static void filter(stage *self, uintptr_t item) {
    self[1].accept(&self[1], filtered(item));
}

static void sink(stage *self, uintptr_t item) {
    self->answer = fold(self->answer, item);
}

static uintptr_t by_nested_calls(const job *j) {
    size_t filters = j->params->size, items = j->count / j->pass;
    bool has_bypass = j->params->kind == BYPASSED;
    stage stages[MOST_FILTERS + 1];
    for (size_t i = 0; i <= filters; i++)
        stages[i] = (stage){OPAQUE(i < filters ? &filter : &sink), 0};
    clock_start();
    for (uintptr_t item = 0; item < items; item++) {
        stage *first = &stages[has_bypass && bypasses(item)];
        first->accept(first, item);
    }
    clock_stop();
    return stages[filters].answer;
}

CALLBACK_BASELINE(.workload = "pipeline", .run = by_nested_calls);
