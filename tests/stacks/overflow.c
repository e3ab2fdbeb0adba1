/* An overflow is named, and every other fault goes where it would have gone. */
#include "ours.h"

#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define NAMED "coro: stack overflow in a coroutine"

static volatile bool deeper = true;

static void *recurse(coro *self, void *arg) {
    CORO_BEGIN(self, my, volatile char frame[200];);
    my->frame[0] = 1;
    if (deeper)
        CORO_CALL(self, recurse, arg);
    CORO_END(VALUE(my->frame[0]));
}

/* With neighbours, so that there is something mapped on the far side of the guard. */
static void *overflow_with(void *body) {
    if (CORO_HAS(CORO_STACK))
        needs_named_overflows();
    for (int i = 0; i < 20; i++)
        suspended_echo(NULL);
    return resume_it(make((coro_body *)body, 0));
}

#define OVERFLOW(id, needs, sentence)                                                              \
    FATAL_RULE(id, needs, CORO_HAS(CORO_STACK) ? SIGSEGV : SIGABRT, NAMED, sentence)

OVERFLOW(overflow, 0, "endless recursion is stopped and named") {
    overflow_with((void *)recurse);
}

#ifdef CORO_BACKEND_BORROWS_STACKS
#define DETAILS "now 8192 KiB"
#else
#define DETAILS "now 128 KiB; its body is recurse"
#endif
FATAL_RULE(overflow_details, 0, CORO_HAS(CORO_STACK) ? SIGSEGV : SIGABRT, DETAILS,
           "the line gives the stack's size, and the body where the backend keeps it") {
    overflow_with((void *)recurse);
}

OVERFLOW(overflow_on_thread, CORO_THREADS, "an overflow is named on a second thread") {
    coro_free(suspended_echo(NULL));
    on_another_thread(overflow_with, (void *)recurse);
}

OVERFLOW(overflow_after_move, CORO_MIGRATES | CORO_STACK,
         "an overflow is named on a thread that never made a coroutine") {
    needs_named_overflows();
    on_another_thread(resume_it, make_with(recurse, NULL, &migrating));
}

static void *leap_over_guard(coro *self, void *arg) {
    volatile char frame[coro_stack_bounds(self).size + CORO_GUARD_SIZE + (32 << 10)];
    frame[0] = 1;
    return frame[0] ? arg : NULL;
}

OVERFLOW(overflow_huge_frame, CORO_STACK, "a frame larger than stack and guard is named too") {
    overflow_with((void *)leap_over_guard);
}

static volatile char *volatile forbidden;
static volatile int faults_handled;

static void *touch_forbidden(coro *self) {
    (void)self;
    return VALUE(*forbidden + 5);
}

static void forbid_a_page(void) {
    needs_named_overflows();
    forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

FATAL_RULE(other_fault, 0, SIGSEGV, NULL, "another fault kills as usual, and is not named") {
    forbid_a_page();
    EXPECT_YIELD(performer(NULL), touch_forbidden, 0);
}

static void allow_the_page(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    EXPECT_EQUAL(info->si_addr, forbidden);
    mprotect(info->si_addr, 1, PROT_READ);
    faults_handled++;
}

static void install_own_handler(void) {
    forbid_a_page();
    struct sigaction action = {.sa_sigaction = allow_the_page, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
}

RULE(earlier_handler, 0, "an earlier handler gets its faults, inside a coroutine and outside") {
    install_own_handler();
    EXPECT_YIELD(performer(NULL), touch_forbidden, 5);
    forbid_a_page();
    EXPECT_EQUAL(touch_forbidden(NULL), 5);
    EXPECT_EQUAL(faults_handled, 2);
}

static void report_and_exit(int number, siginfo_t *info, void *context) {
    (void)context;
    _exit(number != SIGSEGV || !is_unreadable(info->si_addr));
}

RULE(reporter_hears_of_overflow, CORO_STACK, "an earlier crash reporter is given an overflow too") {
    struct sigaction action = {.sa_sigaction = report_and_exit, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    overflow_with((void *)recurse);
    EXPECT(!"reached");
}

#ifdef __x86_64__
static void note_depth(int number) {
    (void)number;
    faults_handled = (int)((uintptr_t)__builtin_frame_address(0) & 0xffff);
}

/* Its size is the kernel's frame, room for the dynamic linker to save as much again, and 1 KiB. */
RULE(small_signal_stack, CORO_STACK | CORO_SAME_THREAD,
     "an overflow gets through a small signal stack of the program's own") {
    enum { SPAN = 64 << 10 };
    char *low = aligned_alloc(SPAN, SPAN);
    sigaltstack(&(stack_t){.ss_sp = low, .ss_size = SPAN}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note_depth, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    size_t frame = SPAN - (size_t)faults_handled;
    mprotect(low, 4096, PROT_NONE);
    size_t size = frame > 3000 ? 2 * frame + 1024 : 7000;
    sigaltstack(&(stack_t){.ss_sp = low + 4096, .ss_size = size}, NULL);
    struct sigaction action = {.sa_sigaction = report_and_exit,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    overflow_with((void *)recurse);
    EXPECT(!"reached");
}
#endif

static void ignore(int number) {
    (void)number;
}

OVERFLOW(overflow_with_handler, CORO_STACK, "a one-shot handler does not hide or repeat the name") {
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = ignore, .sa_flags = SA_RESETHAND}, NULL);
    overflow_with((void *)recurse);
}

FATAL_RULE(stray_in_own_guard, CORO_STACK, SIGSEGV, NULL, "a stray read of a guard is not named") {
    needs_named_overflows();
    coro *c = performer(&(coro_options){.stack_size = 1});
    forbidden = coro_stack_bounds(c).low - 1;
    EXPECT_YIELD(c, touch_forbidden, 0);
}

FATAL_RULE(stray_in_next_guard, CORO_STACK, SIGSEGV, NULL, "nor is one from the stack next door") {
    needs_a_stack_each();
    for (int i = 0; i < 20; i++)
        suspended_echo(NULL);
    coro *c = performer(NULL);
    forbidden = coro_stack_bounds(suspended_echo(NULL)).low - CORO_GUARD_SIZE;
    EXPECT_YIELD(c, touch_forbidden, 0);
}

/* The signal that ends a child, as the kernel would write it in a core. */
static siginfo_t last_signal_of(void (*crash)(void)) {
    needs_named_overflows();
    needs_real_kernel();
    pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
            _exit(1);
        coro_free(suspended_echo(NULL));
        crash();
    }
    siginfo_t last = {0};
    int status;
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        ptrace(PTRACE_GETSIGINFO, child, NULL, &last);
        ptrace(PTRACE_CONT, child, NULL, VALUE(WSTOPSIG(status)));
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == 1)
        not_applicable("this system forbids ptrace");
    EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    return last;
}

static void touch_it(void) {
    touch_forbidden(NULL);
    _exit(0);
}

static void queue_signal(void) {
    sigqueue(getpid(), SIGSEGV, (union sigval){.sival_int = 2003});
    _exit(0);
}

RULE(core_shows_the_fault, 0, "a crash that is not ours dies with its own address and cause") {
    forbid_a_page();
    siginfo_t last = last_signal_of(touch_it);
    EXPECT(last.si_code == SEGV_ACCERR && last.si_addr == forbidden);
    last = last_signal_of(queue_signal);
    EXPECT(last.si_code == SI_QUEUE && last.si_value.sival_int == 2003);
}

static void *nest(coro *self, void *levels) {
    CORO_BEGIN(self, my, coro *inner;);
    if (levels) {
        my->inner = make(nest, NUMBER(levels) - 1);
        EXPECT_RETURN(my->inner, 0, NUMBER(levels) - 1);
        coro_free(my->inner);
    }
    CORO_END(levels);
}

#ifdef CORO_BACKEND_RUNS_BODY
FATAL_RULE(endless_nesting, 0, CORO_HAS(CORO_STACK) ? SIGABRT : SIGSEGV, "coro: stack overflow",
           "coroutines that nest without end, on no stacks of their own, are stopped and named") {
    setrlimit(RLIMIT_STACK, &(struct rlimit){8 << 20, 8 << 20});
    resume_it(make(nest, -1));
}
#endif

static void *nest_deeply(void *levels) {
    coro *c = make(nest, levels);
    EXPECT_RETURN(c, 0, levels);
    return free_it(c);
}

RULE(deep_nesting, CORO_STACK | CORO_THREADS, "nesting does not use up the thread's own stack") {
    needs_our_stacks();
    on_a_small_stack(nest_deeply, VALUE(10000));
}

static void *loop_over_next(coro *self, void *next) {
    CORO_BEGIN(self, my, void *item; coro *source;);
    CORO_FOR_EACH_IN (self, my->item, my->source, next)
        CORO_YIELD(self, my->item);
    CORO_END(NULL);
}

RULE(deep_free, CORO_THREADS, "nor does freeing loops over loops, which runs the deepest first") {
    if (CORO_HAS(CORO_STACK))
        needs_our_stacks();
    coro *c = with_cleanup(make(count_to, 1), 1);
    for (int i = 0; i < 10000; i++)
        c = make(loop_over_next, c);
    EXPECT_YIELD(with_cleanup(c, 2), 0, 0);
    on_a_small_stack(free_it, c);
    EXPECT_EQUAL(trail, 12);
}

/* Does `last_act` with too little stack left for a signal's frame. */
static void *near_the_end(coro *self, void *last_act) {
    volatile char frame[coro_stack_pointer() - (uintptr_t)coro_stack_bounds(self).low - 512];
    frame[0] = 1;
    return VALUE(NUMBER(((action *)last_act)(self)) + frame[0]);
}

static void *take_signal(coro *self) {
    kill(getpid(), SIGUSR1);
    return self;
}

OVERFLOW(overflow_by_signal, CORO_STACK, "an overflow by a signal's frame is named") {
    needs_named_overflows();
    needs_real_kernel();
    signal(SIGUSR1, ignore);
    take_signal(NULL); /* binds its calls, which takes stack too */
    resume_it(make(near_the_end, take_signal));
}

#ifdef __x86_64__
FATAL_RULE(wild_pointer, CORO_STACK, SIGSEGV, NULL,
           "a fault that has no address is not named, even near the end of a stack") {
    needs_named_overflows();
    forbidden = (char *)0xdead000000000000;
    resume_it(make(near_the_end, touch_forbidden));
}
#endif
