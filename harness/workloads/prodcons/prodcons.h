#include "workload.h"

/* What a case's `size` is: steps of work per item, or items per hand-over. */
enum { BY_WORK, BY_BATCH };

typedef struct {
    size_t work, batch;
    uint32_t items[];
} channel;

/* Each step needs the last one's result, so steps take the same time whatever is around them. */
static inline uint32_t produce_batch(channel *to, uint32_t state) {
    for (size_t i = 0, batch = to->batch, work = to->work; i < batch; i++) {
        state++;
        for (size_t step = 0; step < work; step++)
            state = OPAQUE(next_random(state));
        to->items[i] = state;
    }
    return state;
}

static inline uintptr_t consume_batch(const channel *from, uintptr_t answer) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the producer never finishes
    for (size_t i = 0; i < from->batch; i++)
        answer = fold(answer, from->items[i]);
    return answer;
}
