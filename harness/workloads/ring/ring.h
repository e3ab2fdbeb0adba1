/* Member m counts from m, in a local that lives on its stack. Members are left for the end of the
   process, which frees them sooner. */
#include "workload.h"

enum { IN_ORDER, SHUFFLED, PREFETCHED };
enum { PREFETCH_DISTANCE = 16 }; /* in turns */

/* One word for each member, in the order in which they are visited, and where each member comes.
   After the last word there is room to repeat the first few, for prefetching. */
typedef struct {
    void **turns;
    uint32_t *place_of;
} ring;

typedef uintptr_t ring_resume(void **turn);
typedef void ring_prefetch(void *member);

CORO_INLINE uintptr_t go_round(const job *j, size_t turns, ring_resume *resume,
                               ring_prefetch *prefetch) {
    void **first = ((const ring *)j->input)->turns;
    uintptr_t answer = 0;
    for (size_t left = turns, lap; left; left -= lap) {
        lap = left < j->pass ? left : j->pass;
        for (void **turn = first, **end = first + lap; turn < end; turn++) {
            if (prefetch)
                prefetch(turn[PREFETCH_DISTANCE]);
            answer = fold(answer, resume(turn));
        }
    }
    return answer;
}

CORO_INLINE uintptr_t warm_and_time(const job *j, ring_resume *resume, ring_prefetch *prefetch) {
    size_t warm_laps = 0;
    for (; is_still_cold(warm_laps); warm_laps++)
        go_round(j, j->pass, resume, prefetch);
    clock_start();
    uintptr_t answer = go_round(j, j->count, resume, prefetch);
    clock_stop();
    /* The known answer is for one lap of warming. Each further one has raised every number. */
    uintptr_t excess = 0;
    for (size_t left = j->count; left; left--)
        excess = fold(excess, warm_laps - 1);
    return answer - excess;
}

/* Times the laps of a ring whose members have each run once. */
CORO_INLINE uintptr_t time_laps(const job *j, ring_resume *resume, ring_prefetch *prefetch) {
    if (j->params->kind != PREFETCHED)
        return warm_and_time(j, resume, NULL);
    void **turns = ((const ring *)j->input)->turns;
    for (size_t place = 0; place < PREFETCH_DISTANCE; place++)
        turns[j->pass + place] = turns[place];
    return warm_and_time(j, resume, prefetch);
}
