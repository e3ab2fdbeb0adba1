#include "../tree/tree.h"

/* A case's `size` is how many keys the trees have in common before they differ or end. */
enum { EQUAL, DIFFERING };

typedef struct {
    node *first, *second;
} tree_pair;

/* How many keys two walks have in common, up to `most`. */
typedef size_t comparison(const tree_pair *trees, size_t most, void *scratch);

/* The unit is a pair of keys for equal trees, and a whole comparison for differing ones. */
static inline uintptr_t time_comparisons(const job *j, comparison *compare, void *scratch) {
    const tree_pair *trees = (const tree_pair *)j->input;
    bool by_pairs = j->params->kind == EQUAL;
    uintptr_t matched = 0;
    clock_start();
    for (size_t left = j->count; left; left -= left < j->pass ? left : j->pass)
        matched += compare(trees, by_pairs && left < j->pass ? left : SIZE_MAX, scratch);
    clock_stop();
    return matched;
}
