#include "tree.h"
#include "contender.h"

void *walk_tree(coro *self, void *arg) {
    CORO_BEGIN(self, my, node *at;);
    for (my->at = arg; my->at; my->at = my->at->right) {
        if (my->at->left)
            CORO_CALL(self, walk_tree, my->at->left);
        CORO_YIELD(self, (void *)my->at->key);
    }
    CORO_END(NULL);
}

static void *walk_again_and_again(coro *self, void *root) {
    CORO_BEGIN(self, my);
    CORO_YIELD(self, NULL);
    for (;;)
        CORO_CALL(self, walk_tree, root);
    CORO_END(NULL);
}

static void walk_plainly(coro *self, const node *at) {
    for (; at; at = at->right) {
        if (at->left)
            walk_plainly(self, at->left);
        coro_yield(self, (void *)at->key);
    }
}

static void *walk_plainly_again_and_again(coro *self, void *root) {
    coro_yield(self, NULL);
    for (;;)
        walk_plainly(self, root);
    return NULL;
}

static uintptr_t run(const job *j) {
    bool plain = j->params->kind == BALANCED_IN_PLAIN_C;
    coro *walk = make(plain ? walk_plainly_again_and_again : walk_again_and_again, j->input, NULL);
    coro_resume(walk, NULL);
    uintptr_t answer = time_numbers(walk, j->count);
    coro_free(walk);
    return answer;
}

CONTENDER(.workload = "tree", .run = run);
