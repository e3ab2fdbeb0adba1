#include "delegate.h"

typedef void visitor(uintptr_t item, uintptr_t *answer);

static void fold_item(uintptr_t item, uintptr_t *answer) {
    *answer = fold(*answer, item);
}

static void visit_level(size_t level, size_t items, visitor *visit, uintptr_t *answer) {
    if (level) {
        visit_level(level - 1, items, visit, answer);
        visit(level, answer);
        return;
    }
    clock_start();
    for (uintptr_t item = 0; item < items; item++)
        visit(item, answer);
    clock_stop();
}

static uintptr_t by_calling(const job *j) {
    uintptr_t answer = 0;
    visit_level(j->params->size, j->count, OPAQUE(&fold_item), &answer);
    return answer;
}

CALLBACK_BASELINE(.workload = "delegate", .run = by_calling);
