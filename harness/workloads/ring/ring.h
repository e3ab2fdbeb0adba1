/* Member m counts from m, in a local that lives on its stack. */
#include "workload.h"

enum { IN_ORDER, SHUFFLED };

/* One word for each member, in the order in which they are visited, and where each member comes. */
typedef struct {
    void **turns;
    uint32_t *place_of;
} ring;

/* Times the laps of a ring that has been made, given how to resume the member at a place. */
CORO_INLINE uintptr_t time_laps(const job *j, uintptr_t (*resume)(void **turn)) {
    void **first = ((const ring *)j->input)->turns;
    uintptr_t answer = 0;
    for (size_t place = 0; place < j->pass; place++)
        resume(&first[place]);
    clock_start();
    for (size_t left = j->count, lap; left; left -= lap) {
        lap = left < j->pass ? left : j->pass;
        for (void **turn = first, **end = first + lap; turn < end; turn++)
            answer = fold(answer, resume(turn));
    }
    clock_stop();
    return answer;
}
