#include "ring.h"

#include <stdlib.h>

static void prepare(job *j) {
    static ring r;
    size_t size = j->params->size;
    r = (ring){job_allocate(size + PREFETCH_DISTANCE, sizeof *r.turns),
               job_allocate(size, sizeof *r.place_of)};
    uint32_t random = 2003;
    for (uint32_t member = 0; member < size; member++) {
        random = next_random(random);
        uint32_t other = j->params->kind != IN_ORDER
                             ? (uint32_t)((uint64_t)random * (member + 1) >> 32)
                             : member;
        r.place_of[member] = r.place_of[other];
        r.place_of[other] = member;
    }
    j->input = &r;
    j->pass = j->memory_for = size;
    j->indivisible = j->params->flags & CASE_LARGE;
}

/* Each member has been resumed twice before the clock starts: to start it, and to warm up. */
static uintptr_t expected(const job *j) {
    const ring *r = j->input;
    uint32_t *member_at = job_allocate(j->pass, sizeof *member_at);
    for (uint32_t member = 0; member < j->pass; member++)
        member_at[r->place_of[member]] = member;
    uintptr_t answer = 0;
    for (size_t done = 0, lap = 2; done < j->count; lap++)
        for (size_t place = 0; place < j->pass && done < j->count; place++, done++)
            answer = fold(answer, member_at[place] + lap);
    free(member_at);
    return answer;
}

#define RING(kind, name, size, when, ...)                                                          \
    { name, size, kind, CASE_WARMS_UP | (when), __VA_ARGS__ }
/* The usual sizes, and any other. */
#define LARGER_RINGS(kind, prefix, its_series, usual, need)                                        \
    RING(kind, prefix "10000", 10000, usual, .series = (its_series), .serves = (need)),            \
        RING(kind, prefix "1000000", 1000000, CASE_LARGE, .series = (its_series)),                 \
        RING(kind, prefix "N", 0, 0, .series = (its_series), .least = 1, .most = 10000000,         \
             .large_from = 20000)

WORKLOAD(.name = "ring",
         .about = "so many live coroutines, each with a local on its stack, resumed in turn "
                  "(prefetched: shuffled, and each is prefetched 16 turns ahead)",
         .unit = "round trip", .memory_unit = "coroutine", .order = 120, .prepare = prepare,
         .expected = expected,
         CASES(RING(IN_ORDER, "100", 100, CASE_DEFAULT, .series = "ring"),
               LARGER_RINGS(IN_ORDER, "", "ring", CASE_DEFAULT, "many live coroutines"),
               RING(SHUFFLED, "shuffled-100", 100, 0, .series = "ring-shuffled"),
               LARGER_RINGS(SHUFFLED, "shuffled-", "ring-shuffled", 0, NULL),
               LARGER_RINGS(PREFETCHED, "prefetched-", "ring-prefetched", 0, NULL)));
