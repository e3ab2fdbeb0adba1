/* The list of probes, and what they tell the driver. */
#include "prober.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 2048 };

static probe *first, **end = &first;

void probe_register(probe *declared) {
    *end = declared;
    end = &declared->next;
}

probe *prober_probes(void) {
    return first;
}

/* Uses no heap and little stack: a probe may have ruined the one and be at the end of the other. */
void prober_say(const char *key, const char *value) {
    char line[LONGEST_LINE];
    char *at = stpcpy(stpcpy(line, key), "=");
    for (; value && *value && at < line + sizeof line - 1; value++)
        *at++ = (char)(*value == '\n' ? ' ' : *value);
    *at++ = '\n';
    (void)!write(STDOUT_FILENO, line, (size_t)(at - line));
}

void probe_verdict(const char *verdict, const char *seen, ...) {
    static bool given;
    static char detail[LONGEST_LINE];
    while (__atomic_exchange_n(&given, true, __ATOMIC_ACQ_REL))
        pause(); /* another thread was first, and is about to end the process */
    va_list arguments;
    va_start(arguments, seen);
    vsnprintf(detail, sizeof detail, seen, arguments);
    va_end(arguments);
    prober_say("detail", detail);
    prober_say("verdict", verdict);
    _exit(0);
}

void probe_expect_refusal(const char *word) {
    prober_say("refusal", word);
}

void probe_expect_fault(const char *word) {
    probe_expect_refusal(word);
    prober_say("fault", "expected");
}

static Dl_info home_of(const void *address) {
    Dl_info home = {0};
    if (address)
        dladdr(address, &home);
    return home;
}

void prober_say_allocator(void) {
    Dl_info allocates = home_of(dlsym(RTLD_DEFAULT, "malloc"));
    Dl_info frees = home_of(dlsym(RTLD_DEFAULT, "free"));
    Dl_info libc = home_of(dlsym(RTLD_DEFAULT, "getppid"));
#ifdef __GLIBC__
    prober_say("libc", "glibc");
#else
    prober_say("libc", "libc");
#endif
    prober_say("malloc", allocates.dli_fbase != frees.dli_fbase             ? "(mixed)"
                         : allocates.dli_fbase == libc.dli_fbase            ? "(libc)"
                         : allocates.dli_fbase == home_of(&first).dli_fbase ? "(linked)"
                                                                            : allocates.dli_fname);
}
