/* Memory comes back: from a crowd of coroutines, from other threads, and from threads that exit. */
#include "ours.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { CROWD = 100000, BATCH = 500, ROUNDS = 200, SLACK_KIB = 2048 };

static coro *crowd[CROWD];

static void *fill(void *count) {
    for (intptr_t i = 0; i < NUMBER(count); i++)
        crowd[i] = suspended_echo(NULL);
    return NULL;
}

static void *empty(void *count) {
    for (intptr_t i = 0; i < NUMBER(count); i++)
        coro_free(crowd[i]);
    return NULL;
}

static void needs_room_for_crowd(void) {
    needs_our_stacks();
    needs_real_kernel();
    if (sizeof(void *) == 4)
        not_applicable("a 32-bit address space is too small");
#ifdef CORO_BACKEND_POOLED_STACK
    char *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (madvise(page, 1, 102 /* MADV_GUARD_INSTALL */) != 0)
        not_applicable("so many stacks need the guard regions of Linux 6.13");
#endif
}

/* Frees every `stride`th coroutine, round and round. Returns the page tables' share, in percent,
   that was still there afterwards. */
static long expect_crowd_to_leave(long stride) {
    needs_room_for_crowd();
    memset(crowd, 1, sizeof crowd);
    coro_free(suspended_echo(NULL));
    long before = resident_kib(), tables_before = kib("VmPTE:");
    fill(VALUE(CROWD));
    long grown = resident_kib() - before, tables_grown = kib("VmPTE:") - tables_before;
    EXPECT(grown * 1024 / CROWD <= 4800);
    for (long i = 0; i < CROWD; i++) {
        coro *c = crowd[i * stride % CROWD];
        EXPECT(is_guarded(c));
        EXPECT_YIELD(c, i, i);
        coro_free(c);
    }
    EXPECT(resident_kib() - before < grown / 10);
    return tables_grown < SLACK_KIB ? 0 : (kib("VmPTE:") - tables_before) * 100 / tables_grown;
}

RULE(crowd, 0, "100,000 guarded coroutines can be live, and memory and page tables come back") {
    EXPECT(expect_crowd_to_leave(1) < 10);
}

RULE(crowd_scattered, 0, "their memory comes back when they are freed out of order too") {
    expect_crowd_to_leave(7919);
}

RULE(pool_gives_way, 0, "free stacks of one size do not keep another size from being made") {
    needs_a_stack_each();
    needs_real_kernel();
    rlim_t limit = (rlim_t)kib("VmSize:") * 1024 + (256 << 20);
    EXPECT_EQUAL(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
    intptr_t count = 0;
    while (count < CROWD && (crowd[count] = coro_new(echo, NULL, NULL)))
        count++;
    empty(VALUE(count));
    coro_free(suspended_echo(&(coro_options){.stack_size = 64 << 20}));
}

static void expect_no_growth(void (*round)(void)) {
    needs_our_stacks();
    needs_real_kernel();
    for (int i = 0; i < ROUNDS / 10; i++)
        round();
    long resident = resident_kib(), mapped = kib("VmSize:");
    for (int i = 0; i < ROUNDS; i++)
        round();
    EXPECT(resident_kib() - resident < SLACK_KIB);
    EXPECT(kib("VmSize:") - mapped < 16L * SLACK_KIB);
}

static pthread_barrier_t turn;

static void *keep_emptying(void *count) {
    while (true) {
        pthread_barrier_wait(&turn);
        empty(count);
        pthread_barrier_wait(&turn);
    }
    return NULL;
}

static void fill_and_have_emptied(void) {
    fill(VALUE(BATCH));
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
}

RULE(freed_elsewhere, 0, "stacks that one thread makes and another frees are used again") {
    needs_our_stacks();
    pthread_barrier_init(&turn, NULL, 2);
    start_thread(keep_emptying, VALUE(BATCH));
    expect_no_growth(fill_and_have_emptied);
}

static void *fill_and_empty(void *count) {
    fill(count);
    return empty(count);
}

static void use_passing_threads(void) {
    on_another_thread(fill_and_empty, VALUE(BATCH / 10));
    on_another_thread(fill, VALUE(BATCH));
    on_another_thread(empty, VALUE(BATCH));
}

RULE(left_by_threads, 0, "stacks that exiting threads hold or leave in use are not lost") {
    expect_no_growth(use_passing_threads);
}

static void use_a_batch(void) {
    alarm(10);
    fill_and_empty(VALUE(BATCH));
}

RULE(fork_handlers, CORO_FORKS, "fork handlers that are older than the pool's may use it") {
    needs_our_stacks();
    pthread_atfork(use_a_batch, use_a_batch, use_a_batch);
    use_a_batch();
    if (fork() == 0)
        _exit(0);
    int status = -1;
    wait(&status);
    EXPECT_EQUAL(status, 0);
}
