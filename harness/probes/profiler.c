/* A sampling profiler unwinds from a signal, which may come in the middle of a switch. */
#include "frames.h"

#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

/* A timer rarely hits a window one instruction wide. Where the CPU can trap after every
   instruction, it is made to, and the verdict does not depend on luck. */
#if defined __x86_64__ || defined __i386__
static void set_stepping(ucontext_t *interrupted, bool on) {
    enum { TRAP_FLAG = 0x100 };
    greg_t *flags = &interrupted->uc_mcontext.gregs[REG_EFL];
    *flags = on ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}
#else
static void set_stepping(ucontext_t *interrupted, bool on) {
    (void)interrupted, (void)on;
}
#endif

enum { TIMER_SAMPLES = 2000 };

static volatile sig_atomic_t samples;

static void arm_timer(void) {
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 20 + samples % 16}, NULL);
}

static void on_signal(int number, siginfo_t *info, void *interrupted) {
    (void)info;
    if (number == SIGUSR1 || number == SIGUSR2) {
        set_stepping(interrupted, number == SIGUSR1);
        return;
    }
    frames_above();
    samples++;
    if (number == SIGALRM && samples < TIMER_SAMPLES)
        arm_timer();
}

/* raise() may block every signal for a moment, and a blocked trap is fatal. */
static void send_to_self(int number) {
    syscall(SYS_tgkill, getpid(), syscall(SYS_gettid), number);
}

/* An unwinder that is misled looks for a return address among the other side's locals. Whether that
   crashes depends on what is there, so both sides fill theirs with an address that is not mapped.
 */
enum { FEW_WORDS = 16, MANY_WORDS = 128 };

static void poison(volatile uintptr_t *words, int count) {
    for (int i = 0; i < count; i++)
        words[i] = 0x123;
}

static void *yield_among_poison(coro *self, void *arg) {
    CORO_BEGIN(self, my, volatile uintptr_t words[FEW_WORDS];);
    poison(probe_opaque(my->words), FEW_WORDS);
    for (;;)
        CORO_YIELD(self, NULL);
    CORO_END(arg);
}

static coro *partner;

static void *yield_twice(coro *self, void *arg) {
    CORO_BEGIN(self, my, );
    CORO_YIELD(self, NULL);
    CORO_YIELD(self, NULL);
    CORO_END(arg);
}

static void *hand_over(coro *self, void *to) {
    CORO_BEGIN(self, my, );
    CORO_TRANSFER(self, (coro *)to, NULL);
    CORO_END(NULL);
}

/* A start, yields, a first and a second transfer, and an end. */
__attribute__((noinline, flatten)) static void switch_every_way(bool stepping) {
    volatile uintptr_t words[MANY_WORDS];
    poison(probe_opaque(words), MANY_WORDS);
    coro *last = probe_new(yield_twice, NULL);
    coro *second = probe_new(hand_over, last), *first = probe_new(hand_over, second);
    coro_resume(last, NULL);
    if (stepping)
        send_to_self(SIGUSR1);
    coro_resume(first, NULL);
    coro_resume(last, NULL);
    for (int i = 0; i < (stepping ? 2 : 100); i++)
        coro_resume(partner, NULL);
    if (stepping)
        send_to_self(SIGUSR2);
    coro_free(first);
    coro_free(second);
    coro_free(last);
}

PROBE("profiler", .group = "unwinding", .checks = CORO_UNWINDS, .situation = PROBE_HOSTING,
      .symptom = "a profiler that unwinds in mid-switch crashes",
      .property = "Unwinding from a profiling signal does not crash, even in mid-switch.",
      .advice = "Profile with perf, which unwinds outside the process, or choose a backend that "
                "passes.") {
    PROBE_SET_UP(frames_above() > 0); /* the first call loads the unwinder, which no handler may */
    static const int handled[] = {SIGUSR1, SIGUSR2, SIGTRAP, SIGALRM};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < sizeof handled / sizeof *handled; i++)
        PROBE_SET_UP(sigaction(handled[i], &action, NULL) == 0);
    partner = probe_new(yield_among_poison, NULL);

    switch_every_way(true);
    if (samples)
        probe_pass("unwound after every instruction of a start, a yield, a transfer and an end");
    arm_timer();
    while (samples < TIMER_SAMPLES)
        switch_every_way(false);
    probe_pass("unwound from %d timer signals among switches", TIMER_SAMPLES);
}
