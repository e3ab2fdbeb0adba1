/* The C library and the kernel use more stack than a program's own frames suggest. */
#include "probe.h"

#include <float.h>
#include <signal.h>
#include <stdio.h>

static FILE *sink;
static volatile sig_atomic_t printed;

/* Not async-signal-safe, but raise() interrupts nothing, and this stacks the worst cases. */
static void print_much(int number) {
    (void)number;
    printed = fprintf(sink, "%Lf %.12000Lf\n", LDBL_MAX, LDBL_MIN);
}

static void *take_signal(coro *self, void *arg) {
    (void)self;
    raise(SIGUSR1);
    return arg;
}

PROBE(
    "stack-libc", .group = "stacks", .needs = CORO_STACK, .checks = PROBE_EVERY_BACKEND,
    .situation = PROBE_STAYING, .symptom = "the default stack is too small for the C library",
    .property = "The default stack has room for a signal and for the C library's hungriest calls.",
    .advice = "Keep the default stack_size for code that calls printf or takes signals.") {
    sink = fopen("/dev/null", "w");
    PROBE_SET_UP(sink && setvbuf(sink, NULL, _IONBF, 0) == 0);
    PROBE_SET_UP(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = print_much}, NULL) == 0);
    coro_resume(probe_new(take_signal, NULL), NULL);
    PROBE_SET_UP(printed > 0);
    probe_pass("a signal handler printed the largest long double, unbuffered");
}
