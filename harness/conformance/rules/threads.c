/* Who owns a coroutine, and the accessors for one that moves. */
#include "../common.h"

static void *use_own_coroutine(void *arg) {
    coro *c = suspended_echo(NULL);
    EXPECT_YIELD(c, arg, arg);
    return c;
}

RULE(free_elsewhere, CORO_THREADS,
     "any thread may free a coroutine, whether its owner lives or has exited") {
#if defined CORO_BACKEND_MUST_FINISH && !CORO_HAS(CORO_MIGRATES)
    not_applicable("this backend must run a coroutine to free it, and cannot move one");
#endif
    on_another_thread(free_it, with_cleanup(suspended_echo(NULL), 1));
    coro_free(with_cleanup(on_another_thread(use_own_coroutine, VALUE(5)), 2));
    EXPECT_EQUAL(trail, 12);
    coro_free(use_own_coroutine(VALUE(6)));
}

static void *make_echo(coro *self) {
    (void)self;
    return suspended_echo(NULL);
}

static void *adopt_child_of(void *parent) {
    coro *child = coro_resume(parent, (void *)make_echo).value;
    EXPECT_YIELD(child, 2, 2);
    return free_it(child);
}

RULE(inside_counts_as_resumer, CORO_NESTS,
     "what a coroutine makes belongs to its resumer's thread") {
    coro *parent = performer(CORO_HAS(CORO_MIGRATES) ? &migrating : NULL);
    adopt_child_of(parent);
    if (CORO_HAS(CORO_MIGRATES))
        on_another_thread(adopt_child_of, parent);
    coro_free(parent);
}

RULE(migrates, CORO_MIGRATES, "with `migrates`, any thread may start, resume or finish it") {
    coro *c = with_cleanup(make_with(count_to, VALUE(3), &migrating), 1);
    EXPECT_EQUAL(on_another_thread(resume_it, c), 0);
    EXPECT_YIELD(c, 0, 1);
    EXPECT_EQUAL(on_another_thread(resume_it, c), 2);
    EXPECT_EQUAL(on_another_thread(resume_it, c), 3);
    EXPECT_EQUAL(trail, 1);
    EXPECT_RETURN(c, 0, NULL);
    coro_free(c);
}

static __thread int thread_mark;
CORO_TLS_ACCESSOR(thread_mark_address, thread_mark)

static struct {
    int *mark, *error;
    pthread_t thread;
} resumers;

/* In a loop, which is where a compiler would hoist an address. */
static void *compare_with_resumer(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    do {
        CORO_YIELD(self, VALUE((thread_mark_address() == resumers.mark) * 100 +
                               (&coro_errno == resumers.error) * 10 +
                               !!pthread_equal(coro_thread_self(), resumers.thread)));
    } while (CORO_RECEIVED != VALUE(STOP));
    CORO_END(arg);
}

static void *expect_same_thread(void *c) {
    resumers.mark = &thread_mark;
    resumers.error = &errno;
    resumers.thread = pthread_self();
    EXPECT_YIELD(c, 0, 111);
    return NULL;
}

RULE(accessors, CORO_SAME_THREAD,
     "the accessors give the resumer's thread-locals, errno and identity, after a move too") {
    coro *c = make_with(compare_with_resumer, NULL, CORO_HAS(CORO_MIGRATES) ? &migrating : NULL);
    expect_same_thread(c);
    if (CORO_HAS(CORO_MIGRATES))
        on_another_thread(expect_same_thread, c);
    expect_same_thread(c);
    coro_free(c);
}
