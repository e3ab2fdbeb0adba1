#include "workload.h"

#include <errno.h>
#include <stdlib.h>

/* Writes both ends, as a producer that fills its message would. */
static inline uintptr_t *new_message(size_t bytes, uintptr_t number) {
    uintptr_t *message = (uintptr_t *)malloc(bytes);
    if (!message)
        job_cannot_make(ENOMEM);
    message[0] = bytes / sizeof *message - 1;
    message[message[0]] = number;
    return message;
}

static inline uintptr_t consume_message(uintptr_t *message, uintptr_t answer) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the producer never finishes
    answer = fold(answer, message[message[0]]);
    free(message);
    return answer;
}
