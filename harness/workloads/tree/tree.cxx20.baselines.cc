#include "cxx20/rival.h"

#ifdef __cplusplus
#include "tree.h"
#include "tree.hpp"

static cxx20::recursive_generator again_and_again(const node *root) {
    for (;;)
        co_await keys_under(root);
}

static uintptr_t run(const job *j) {
    cxx20::items_of keys(again_and_again((const node *)j->input));
    return cxx20::time_numbers(keys, j->count);
}
#endif

CXX20_BASELINE(.workload = "tree", CXX20_RUN(run));
