#include "fringe.h"

static void change_key(node *at, uintptr_t key) {
    while (at->key != key)
        at = key < at->key ? at->left : at->right;
    at->key += TREE_NODES;
}

static void prepare(job *j) {
    static tree_pair trees;
    trees = (tree_pair){build_tree(TREE_NODES, true), build_tree(TREE_NODES, false)};
    j->input = &trees;
    if (j->params->kind == EQUAL)
        j->pass = TREE_NODES;
    else
        change_key(trees.second, j->params->size + 1);
}

static uintptr_t expected(const job *j) {
    return j->params->kind == EQUAL ? j->count : j->count * j->params->size;
}

WORKLOAD(.name = "fringe",
         .about = "a balanced and a random tree of 65,535 keys compared in step: equal, and "
                  "differing after 16",
         .unit = "pair", .memory_unit = "comparison", .order = 70, .prepare = prepare,
         .expected = expected,
         CASES({"equal", TREE_NODES, EQUAL, CASE_DEFAULT,
                .expresses = "walk two sequences in step"},
               {"early", 16, DIFFERING, CASE_DEFAULT, .unit = "comparison"}));
