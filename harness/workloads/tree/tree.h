/* Binary trees whose in-order keys are 1, 2, 3 ..., and the ways of walking one. */
#include "workload.h"

enum { TREE_NODES = 65535, DEEPEST_TREE = 128 };
enum { BALANCED, RANDOM, BALANCED_IN_PLAIN_C };

typedef struct node {
    struct node *left, *right;
    uintptr_t key;
} node;

node *build_tree(size_t nodes, bool balanced);

/* A body that yields the keys under the node `arg`. */
coro_body walk_tree;

/* Returns the end of the keys written. */
uintptr_t *flatten_tree(const node *at, uintptr_t *keys);

/* The walk turned inside out by hand: the stack holds the nodes whose key is still to come. */
typedef struct {
    const node **top;
    const node *pending[DEEPEST_TREE];
} tree_iterator;

static inline const node **push_left_edge(const node **top, const node *at) {
    for (; at; at = at->left)
        *top++ = at;
    return top;
}

static inline void start_walk(tree_iterator *walk, const node *root) {
    walk->top = push_left_edge(walk->pending, root);
}

/* 0 at the end. */
static inline uintptr_t next_key(tree_iterator *walk) {
    if (walk->top == walk->pending)
        return 0;
    const node *at = walk->top[-1];
    walk->top = push_left_edge(walk->top - 1, at->right);
    return at->key;
}

#define ITERATOR_BASELINE(...)                                                                     \
    BASELINE(.name = "iterator", .limits = "you turn the recursion into a state machine by hand",  \
             .about = "no coroutine: a hand-written iterator, inlined", __VA_ARGS__)
#define ARRAY_BASELINE(...)                                                                        \
    BASELINE(.name = "array", .limits = "holds everything in memory",                              \
             .about = "no coroutine: every item put in an array first", __VA_ARGS__)
