#include "boost_raw/boost_raw.h"
#include "tree.h"

#ifdef HAVE_BOOST
/* The consumer's handle changes at every jump. Passed down and back up, it stays in a register. */
static fcontext walk(fcontext consumer, const node *at) {
    for (; at; at = at->right) {
        if (at->left)
            consumer = walk(consumer, at->left);
        jump_with(&consumer, at->key);
    }
    return consumer;
}

static void walk_again_and_again(fcontext_transfer root) {
    jump_with(&root.from, 0);
    for (;;)
        root.from = walk(root.from, root.data);
}

static uintptr_t run(const job *j) {
    task walker = start_body(walk_again_and_again, j->input);
    uintptr_t answer = time_jumps(walker.context, j->count);
    free_task(walker);
    return answer;
}
#endif

BOOST_RAW(.workload = "tree", BOOST_RUN(run));
