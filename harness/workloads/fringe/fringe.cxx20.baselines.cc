#include "cxx20/rival.h"

#ifdef __cplusplus
#include "fringe.h"
#include "tree/tree.hpp"

static size_t compare(const tree_pair *trees, size_t most, void *) {
    cxx20::items_of first(keys_under(trees->first)), second(keys_under(trees->second));
    size_t matched = 0;
    for (; matched < most; matched++) {
        uintptr_t key = first.next();
        if (key != second.next() || !key)
            break;
    }
    return matched;
}

static uintptr_t run(const job *j) {
    return time_comparisons(j, compare, nullptr);
}
#endif

CXX20_BASELINE(.workload = "fringe", CXX20_RUN(run));
