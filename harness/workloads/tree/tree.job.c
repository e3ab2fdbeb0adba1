#include "tree.h"

typedef struct {
    node *unused;
    uint32_t random;
    bool balanced;
} builder;

/* A root chosen evenly gives the shape that inserting shuffled keys would. */
static node *build(builder *b, size_t first, size_t count, int depth) {
    if (!count)
        return NULL;
    if (depth == DEEPEST_TREE)
        job_fail("the tree is deeper than its iterator allows");
    b->random = next_random(b->random);
    size_t left = b->balanced ? count / 2 : (size_t)((uint64_t)b->random * count >> 32);
    node *root = b->unused++;
    root->key = first + left;
    root->left = build(b, first, left, depth + 1);
    root->right = build(b, first + left + 1, count - left - 1, depth + 1);
    return root;
}

node *build_tree(size_t nodes, bool balanced) {
    builder b = {job_allocate(nodes, sizeof(node)), 2003, balanced};
    return build(&b, 1, nodes, 0);
}

static void prepare(job *j) {
    j->pass = j->params->size;
    j->input = build_tree(j->pass, j->params->kind != RANDOM);
}

static uintptr_t expected(const job *j) {
    uintptr_t answer = 0;
    for (size_t i = 0, key = 1; i < j->count; i++, key = key == j->pass ? 1 : key + 1)
        answer = fold(answer, key);
    return answer;
}

WORKLOAD(.name = "tree",
         .about = "a recursive in-order walk of 65,535 nodes, or so many (plain: balanced, without "
                  "the macros)",
         .unit = "item", .order = 30, .prepare = prepare, .expected = expected,
         CASES({"balanced", TREE_NODES, BALANCED, CASE_DEFAULT | CASE_HEADLINE,
                .expresses = "hand over items from deep in a recursion"},
               {"random", TREE_NODES, RANDOM, .flags = CASE_DEFAULT},
               {"plain", TREE_NODES, BALANCED_IN_PLAIN_C, CASE_DEFAULT, CORO_STACK,
                "cannot run a body that is plain C", .expresses = "be written in plain C",
                .serves = "a recursion, in plain C"},
               {"random-1000", 1000, .kind = RANDOM},
               {"balanced-N", .kind = BALANCED, .least = 1, .most = 10000000},
               {"random-N", .kind = RANDOM, .least = 1, .most = 10000000}));
