#include "fringe.h"

#include <stdlib.h>

static size_t compare_iterators(const tree_pair *trees, size_t most, void *scratch) {
    (void)scratch;
    tree_iterator first, second;
    start_walk(&first, trees->first);
    start_walk(&second, trees->second);
    size_t matched = 0;
    for (; matched < most; matched++) {
        uintptr_t key = next_key(&first);
        if (key != next_key(&second) || !key)
            break;
    }
    return matched;
}

static uintptr_t by_iterators(const job *j) {
    return time_comparisons(j, compare_iterators, NULL);
}

static size_t compare_arrays(const tree_pair *trees, size_t most, void *scratch) {
    uintptr_t *first = scratch, *second = flatten_tree(trees->first, first);
    flatten_tree(trees->second, second);
    size_t matched = 0;
    while (matched < most && matched < TREE_NODES && first[matched] == second[matched])
        matched++;
    return matched;
}

static uintptr_t by_arrays(const job *j) {
    uintptr_t *keys = job_allocate(2 * (size_t)TREE_NODES, sizeof *keys);
    uintptr_t matched = time_comparisons(j, compare_arrays, keys);
    free(keys);
    return matched;
}

CALLBACK_BASELINE(.workload = "fringe", .impossible = "only one walk can be in charge");
ITERATOR_BASELINE(.workload = "fringe", .run = by_iterators);
ARRAY_BASELINE(.workload = "fringe", .run = by_arrays);
