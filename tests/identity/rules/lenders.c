/* What is particular to a borrowed identity: reuse, the idle threads, and the refusals. */
#include "identity.h"

#ifdef CORO_BACKEND_OWN_IDENTITY
#include <sched.h>
#include <sys/resource.h>

/* A thread that has ended may still be listed for a moment. */
static long threads_once_at_most(long most) {
    for (int tries = 0; tries < 5000 && kib("Threads:") > most; tries++)
        usleep(1000);
    return kib("Threads:");
}

static void *use_the_ordinary(coro *self) {
    void *volatile block = malloc(100);
    free(block);
    coro_free(suspended_echo(NULL));
    errno = EDOM;
    return coro_stack_bounds(self).low;
}

RULE(reuse, 0, "malloc, errno and coroutines of its own do not cost the next one a new thread") {
    struct rusage before, after;
    for (int i = 0; i < 1010; i++) {
        if (i == 10)
            getrusage(RUSAGE_THREAD, &before);
        coro *c = performer(NULL);
        coro_resume(c, (void *)use_the_ordinary);
        if (i % 2)
            EXPECT_RETURN(c, STOP, STOPPED);
        coro_free(c);
    }
    getrusage(RUSAGE_THREAD, &after);
    EXPECT(after.ru_nvcsw - before.ru_nvcsw < 100); /* each new thread is waited for */
}

static void *go_deep(coro *self) {
    volatile char deep[100 << 10];
    for (size_t i = 0; i < sizeof deep; i += 1024)
        deep[i] = 1;
    return self;
}

static void *trim(void *unused) {
    coro_trim();
    return unused;
}

RULE(idle_lenders, 0, "idle threads are few and shallow, and coro_trim ends them") {
    enum { MANY = 1200, MOST_IDLE = 1024 + 16 };
    static coro *all[MANY];
    long before = resident_kib();
    for (int i = 0; i < MANY; i++)
        if ((all[i] = coro_new(perform, NULL, NULL)))
            coro_resume(all[i], NULL), coro_resume(all[i], (void *)go_deep);
        else
            not_applicable("this machine allows too few threads");
    for (int i = 0; i < MANY; i++)
        coro_free(all[i]);
    EXPECT(threads_once_at_most(1 + MOST_IDLE) <= 1 + MOST_IDLE);
    EXPECT(resident_kib() - before < 24 << 10);
    on_another_thread(trim, NULL);
    EXPECT(threads_once_at_most(1 + 16) <= 1 + 16);
    coro_trim();
    EXPECT_EQUAL(threads_once_at_most(1), 1);
    coro_free(suspended_echo(NULL));
}

static void end_last_thread(void) {
    suspended_echo(NULL);
    coro_free(suspended_echo(NULL));
    pthread_exit(NULL);
}

RULE(process_ends, 0, "lenders do not keep a process alive after its last thread") {
    EXPECT_EQUAL(status_of_child(end_last_thread), 0);
}

static void *compare_cpus(coro *self) {
    cpu_set_t by_thread, by_kernel;
    EXPECT_EQUAL(pthread_getaffinity_np(pthread_self(), sizeof by_thread, &by_thread), 0);
    EXPECT_EQUAL(sched_getaffinity(0, sizeof by_kernel, &by_kernel), 0);
    return VALUE(self && CPU_EQUAL(&by_thread, &by_kernel));
}

static pthread_t a_coroutines_thread(void) {
    return (pthread_t)coro_resume(performer(NULL), (void *)own_thread).value;
}

RULE(asks_of_itself, 0, "the CPUs that it asks for are those of the thread that is running it") {
    coro *c = performer(NULL);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    EXPECT_EQUAL(pthread_setaffinity_np(pthread_self(), sizeof one, &one), 0);
    EXPECT_YIELD(c, compare_cpus, true);
}

RULE(is_detached, 0, "joining it is an error, and not a wait for ever") {
    EXPECT_EQUAL(pthread_join(a_coroutines_thread(), NULL), EINVAL);
}

static void *leave_a_trace(coro *self) {
    static __thread volatile int trace;
    trace++;
    return self;
}

RULE(ended_lenders, 0, "so it is after its thread has ended, and coro_free gives the stack back") {
    long before = kib("VmSize:");
    for (int i = 0; i < 300; i++) {
        coro *c = performer(&(coro_options){.stack_size = 8 << 20});
        pthread_t thread = (pthread_t)coro_resume(c, (void *)own_thread).value;
        EXPECT_YIELD(c, leave_a_trace, c);
        EXPECT_RETURN(c, STOP, STOPPED);
        EXPECT_EQUAL(pthread_join(thread, NULL), EINVAL);
        coro_free(c);
    }
    EXPECT(kib("VmSize:") - before < 1 << 20);
}

#define REFUSES(call, ...)                                                                         \
    MISUSE(refuses_##call, 0, #call " was given a coroutine", #call " on one is stopped") {        \
        call(a_coroutines_thread(), __VA_ARGS__);                                                  \
    }

REFUSES(pthread_kill, SIGUSR1)
REFUSES(pthread_sigqueue, SIGUSR1, (union sigval){0})
REFUSES(pthread_getaffinity_np, sizeof(cpu_set_t), &(cpu_set_t){0})
REFUSES(pthread_setaffinity_np, sizeof(cpu_set_t), &(cpu_set_t){0})
REFUSES(pthread_getschedparam, &(int){0}, &(struct sched_param){0})
REFUSES(pthread_setschedparam, SCHED_OTHER, &(struct sched_param){0})
REFUSES(pthread_setschedprio, 0)
REFUSES(pthread_getcpuclockid, &(clockid_t){0})

static void *cancel_asynchronously(coro *self) {
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &(int){0}); // NOLINT(cert-pos47-c)
    return self;
}

MISUSE(refuses_asynchronous, 0, "cancelled asynchronously", "so is asynchronous cancellation") {
    coro_resume(performer(NULL), (void *)cancel_asynchronously);
}

static coro *made_in_handler;

static void *nest_and_leave_a_trace(coro *self) {
    coro *inner = performer(&(coro_options){.stack_size = 1 << 20});
    coro_free(inner);
    return leave_a_trace(self);
}

static void use_in_handler(void) {
    coro *c = performer(NULL);
    EXPECT_YIELD(c, nest_and_leave_a_trace, c);
    coro_free(c);
    coro_free(suspended_echo(NULL));
}

static void make_in_handler(void) {
    made_in_handler = performer(NULL);
    use_in_handler();
}

static void resume_made_in_handler(void) {
    EXPECT_YIELD(made_in_handler, nest_and_leave_a_trace, made_in_handler);
    coro_free(made_in_handler);
    use_in_handler();
    _exit(setgid(getgid()));
}

static void *fork_with_handlers(coro *self) {
    (void)self;
    return VALUE(status_of_child(resume_made_in_handler));
}

RULE(early_fork_handlers, 0, "fork handlers that are older than the library's can use new ones") {
    EXPECT_EQUAL(pthread_atfork(use_in_handler, use_in_handler, make_in_handler), 0);
    coro *c = performer(NULL);
    EXPECT_EQUAL(fork_with_handlers(NULL), 0);
    EXPECT_YIELD(c, fork_with_handlers, 0);
    coro_free(c);
}

static coro *inherited;

static void resume_inherited(void) {
    close(STDERR_FILENO);
    resume_it(inherited);
}

static void yield_inherited(void) {
    close(STDERR_FILENO);
    coro_yield(inherited, NULL);
}

static void free_inherited(void) {
    coro_free(inherited);
    coro_free(suspended_echo(NULL));
    _exit(setgid(getgid()));
}

static void *fork_and_yield(coro *self) {
    (void)self;
    return VALUE(status_of_child(yield_inherited));
}

RULE(forked_child, 0, "a child may free one from before the fork, and is stopped if it switches") {
    inherited = performer(NULL);
    EXPECT_EQUAL(WTERMSIG(status_of_child(resume_inherited)), SIGABRT);
    EXPECT_EQUAL(status_of_child(free_inherited), 0);
    EXPECT_EQUAL(WTERMSIG(NUMBER(coro_resume(inherited, (void *)fork_and_yield).value)), SIGABRT);
}
#endif
