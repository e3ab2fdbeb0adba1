#include "malloc_messages.h"

static uintptr_t by_calling(const job *j) {
    uintptr_t (*consumer)(uintptr_t *, uintptr_t) = OPAQUE(&consume_message);
    uintptr_t answer = 0;
    clock_start();
    for (size_t number = 0, count = j->count, bytes = j->params->size; number < count; number++)
        answer = consumer(new_message(bytes, number), answer);
    clock_stop();
    return answer;
}

CALLBACK_BASELINE(.workload = "malloc", .run = by_calling);
