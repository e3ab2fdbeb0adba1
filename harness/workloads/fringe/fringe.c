#include "fringe.h"
#include "contender.h"

static size_t compare(const tree_pair *trees, size_t most, void *scratch) {
    (void)scratch;
    coro *first = make(walk_tree, trees->first, NULL);
    coro *second = make(walk_tree, trees->second, NULL);
    size_t matched = 0;
    for (; matched < most; matched++) {
        uintptr_t key = next_number(first);
        if (key != next_number(second) || !key)
            break;
    }
    coro_free(first);
    coro_free(second);
    return matched;
}

static uintptr_t run(const job *j) {
    return time_comparisons(j, compare, NULL);
}

CONTENDER(.workload = "fringe", .run = run);
