/* What stays resident when no coroutine is alive, and what a program that locks its memory pays. */
#include "ours.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

enum { MOST_IDLE_KIB = 32 << 10, TRIMMED_KIB = 1536, LARGEST_BURST = 1 << 20, WORKERS = 12 };

static void *go_deep(coro *self, void *kib_left) {
    CORO_BEGIN(self, my, volatile char frame[4000];);
    my->frame[0] = my->frame[2000] = 1;
    if (NUMBER(kib_left) > 4)
        CORO_CALL(self, go_deep, VALUE(NUMBER(kib_left) - 4));
    else
        CORO_YIELD(self, NULL);
    CORO_END(VALUE(my->frame[0]));
}

static void needs_our_memory(void) {
    if (CORO_HAS(CORO_STACK))
        needs_our_stacks();
    needs_real_kernel();
}

/* Returns a block made at the height of the burst, which keeps the top of the heap in use. */
static void *make_burst(coro **all, int count, size_t size_kib, size_t used_kib) {
    for (int i = 0; i < count; i++) {
        all[i] = make_with(used_kib ? go_deep : echo, VALUE(used_kib),
                           &(coro_options){.stack_size = size_kib << 10});
        EXPECT_YIELD(all[i], 0, NULL);
    }
    return malloc(100);
}

static void *volatile pinned;
static coro *in_burst[LARGEST_BURST];

static void *free_burst(void *count) {
    for (intptr_t i = 0; i < NUMBER(count); i++)
        coro_free(in_burst[i * 7919 % NUMBER(count)]);
    return NULL;
}

static void burst(int count, size_t size_kib, size_t used_kib) {
    pinned = make_burst(in_burst, count, size_kib, used_kib);
    free_burst(VALUE(count));
}

RULE(bursts_of_each_size, 0, "deep bursts leave at most 32 MiB, and coro_trim frees the rest") {
    needs_our_memory();
    long before = resident_kib();
    for (size_t size = 16; size <= 8192; size *= 2) {
        burst((int)((64 << 10) / size), size, size / 8 * 7);
        EXPECT(resident_kib() - before < MOST_IDLE_KIB);
    }
    coro_trim();
    EXPECT(resident_kib() - before < TRIMMED_KIB);
    burst(100, 128, 0);
}

RULE(shallow_then_deep, 0, "stacks that were shallow when last idle are seen to have grown") {
    needs_our_memory();
    long before = resident_kib();
    burst(1000, 128, 0);
    burst(1000, 128, 0);
    for (size_t used = 4; used < 120; used += 3) {
        burst(1000, 128, used);
        EXPECT(resident_kib() - before < MOST_IDLE_KIB);
    }
}

static long faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

RULE(shallow_bursts_stay, 0, "bursts of 1,000 shallow ones are recycled, after deep ones too") {
    needs_our_memory();
    burst(500, 256, 200);
    burst(500, 128, 100);
    for (int i = 0; i < 10; i++)
        burst(1000, 128, 0);
    long before = faults();
    for (int i = 0; i < 100; i++)
        burst(1000, 128, 0);
    EXPECT(faults() - before < 100);
}

RULE(burst_freed_elsewhere, CORO_THREADS, "a burst that another thread frees goes back at once") {
    needs_our_memory();
    long before = resident_kib();
    pinned = make_burst(in_burst, 1000, 128, 100);
    on_another_thread(free_burst, VALUE(1000));
    EXPECT(resident_kib() - before < MOST_IDLE_KIB);
}

RULE(burst_of_cleanups, 0, "so does the memory of a million cleanups") {
    needs_our_memory();
    long before = resident_kib();
    coro *c = suspended_echo(NULL);
    for (int i = 0; i < LARGEST_BURST; i++)
        with_cleanup(c, 0);
    pinned = malloc(100);
    coro_free(c);
    EXPECT(resident_kib() - before < TRIMMED_KIB);
}

static pthread_barrier_t has_burst;

static void *burst_and_stay(void *count) {
    coro **all = calloc((size_t)count, sizeof(coro *));
    pinned = make_burst(all, (int)NUMBER(count), 128, NUMBER(count) < 1000 ? 112 : 0);
    for (intptr_t i = 0; i < NUMBER(count); i++)
        coro_free(all[i]);
    free(all);
    pthread_barrier_wait(&has_burst);
    while (count)
        pause();
    return NULL;
}

RULE(idle_threads, CORO_THREADS, "the limit and coro_trim cover threads that have gone idle") {
    needs_a_stack_each();
    needs_real_kernel();
    long before = resident_kib();
    pthread_barrier_init(&has_burst, NULL, 2);
    for (int i = 0; i < WORKERS; i++) {
        start_thread(burst_and_stay, VALUE(200));
        pthread_barrier_wait(&has_burst);
        EXPECT(resident_kib() - before < MOST_IDLE_KIB);
    }
    coro_trim();
    EXPECT(resident_kib() - before < TRIMMED_KIB);
}

#if !defined CORO_BACKEND_POOLED_STACK
RULE(crowd_on_a_thread, CORO_THREADS, "a crowd in a second thread's heap goes back too") {
    needs_our_memory();
    long before = resident_kib();
    pthread_barrier_init(&has_burst, NULL, 2);
    start_thread(burst_and_stay, VALUE(LARGEST_BURST));
    pthread_barrier_wait(&has_burst);
    EXPECT(resident_kib() - before < MOST_IDLE_KIB);
}

static void *make_crowd(void *count) {
    for (intptr_t i = 0; i < NUMBER(count); i++)
        in_burst[i] = suspended_echo(NULL);
    return NULL;
}

RULE(crowd_at_top_of_heap, CORO_THREADS, "also from the top of that heap, whoever frees it") {
    needs_our_memory();
    memset(in_burst, 1, sizeof in_burst);
    long before = resident_kib();
    on_another_thread(make_crowd, VALUE(400000));
    free_burst(VALUE(400000));
    EXPECT(resident_kib() - before < TRIMMED_KIB);
}
#endif

static bool stop_trimming;

static void *keep_trimming(void *unused) {
    while (!__atomic_load_n(&stop_trimming, __ATOMIC_RELAXED))
        coro_trim();
    return unused;
}

RULE(trim_while_busy, CORO_THREADS, "coro_trim takes no stack that another thread is using") {
    needs_our_memory();
    pthread_t trimmer = start_thread(keep_trimming, NULL);
    for (int round = 0; round < 30000; round++)
        burst(1 + round % 3, 128, 0);
    __atomic_store_n(&stop_trimming, true, __ATOMIC_RELAXED);
    pthread_join(trimmer, NULL);
}

static void lock_memory(int flags) {
    if (syscall(SYS_mlockall, flags) != 0)
        not_applicable("this system does not let us lock memory");
}

RULE(locked_memory, CORO_STACK, "under mlockall each coroutine locks one stack, wholly") {
    needs_our_memory();
    setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){8 << 20, 8 << 20});
    if (geteuid() == 0 && setuid(65534) == 0) /* root has no limit */
        prctl(PR_SET_DUMPABLE, 1);
    pinned = malloc(1);
    /* A wrapped library's first switch has page faults of its own. */
    if (CORO_POOLS_STACKS)
        suspended_echo(&(coro_options){.stack_size = 16 << 10});
    lock_memory(MCL_FUTURE);
    long before = kib("VmLck:");
    coro *c = make(go_deep, 100);
    EXPECT(kib("VmLck:") - before >= 128 && kib("VmLck:") - before < 160);
    long faults_before = faults();
    EXPECT_YIELD(c, 0, NULL);
    EXPECT(faults() - faults_before < 5);
    for (int i = 0; i < 33; i++)
        EXPECT(is_guarded(suspended_echo(NULL)));
    EXPECT(kib("VmLck:") - before < 34L * 160);
}

RULE(locked_later, CORO_STACK, "a later mlockall finds little that is mapped and unused") {
    needs_a_stack_each();
    needs_real_kernel();
    pinned = malloc(1);
    long before = kib("VmSize:");
    suspended_echo(NULL);
    EXPECT(kib("VmSize:") - before < 1024);
}
