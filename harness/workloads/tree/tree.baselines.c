#include "tree.h"

#include <stdlib.h>

typedef void visitor(uintptr_t key, uintptr_t *answer);

static void walk(const node *at, visitor *visit, uintptr_t *answer) {
    for (; at; at = at->right) {
        if (at->left)
            walk(at->left, visit, answer);
        visit(at->key, answer);
    }
}

static void fold_key(uintptr_t key, uintptr_t *answer) {
    *answer = fold(*answer, key);
}

static uintptr_t by_calling(const job *j) {
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / j->pass; left; left--)
        walk(j->input, OPAQUE(&fold_key), &answer);
    clock_stop();
    return answer;
}

static uintptr_t by_iterator(const job *j) {
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / j->pass; left; left--) {
        tree_iterator keys;
        start_walk(&keys, j->input);
        for (uintptr_t key; (key = next_key(&keys));)
            answer = fold(answer, key);
    }
    clock_stop();
    return answer;
}

uintptr_t *flatten_tree(const node *at, uintptr_t *keys) {
    for (; at; at = at->right) {
        if (at->left)
            keys = flatten_tree(at->left, keys);
        *keys++ = at->key;
    }
    return keys;
}

static uintptr_t by_array(const job *j) {
    uintptr_t *keys = job_allocate(j->pass, sizeof *keys), answer = 0;
    clock_start();
    for (size_t left = j->count / j->pass; left; left--)
        for (const uintptr_t *end = flatten_tree(j->input, keys), *key = keys; key < end; key++)
            answer = fold(answer, *key);
    clock_stop();
    free(keys);
    return answer;
}

CALLBACK_BASELINE(.workload = "tree", .run = by_calling);
ITERATOR_BASELINE(.workload = "tree", .run = by_iterator);
ARRAY_BASELINE(.workload = "tree", .run = by_array);
