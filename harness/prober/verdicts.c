/* The list of probes, and what they tell the driver. */
#include "../protocol/reply.h"
#include "prober.h"

#include <dlfcn.h>
#include <stdarg.h>

static probe *first, **end = &first;

void probe_register(probe *declared) {
    *end = declared;
    end = &declared->next;
}

probe *prober_probes(void) {
    return first;
}

void probe_verdict(const char *verdict, const char *seen, ...) {
    static bool given;
    static char detail[2048];
    while (__atomic_exchange_n(&given, true, __ATOMIC_ACQ_REL))
        pause(); /* another thread was first, and is about to end the process */
    va_list arguments;
    va_start(arguments, seen);
    vsnprintf(detail, sizeof detail, seen, arguments);
    va_end(arguments);
    reply_new_record();
    reply("detail", detail);
    reply("verdict", verdict);
    _exit(0);
}

void probe_expect_refusal(const char *word) {
    reply_new_record();
    reply("refusal", word);
}

void probe_expect_fault(const char *word) {
    probe_expect_refusal(word);
    reply("fault", "expected");
}

static Dl_info file_of(const void *address) {
    Dl_info file = {0};
    if (address)
        dladdr(address, &file);
    return file;
}

void prober_say_allocator(void) {
    Dl_info allocates = file_of(dlsym(RTLD_DEFAULT, "malloc"));
    Dl_info frees = file_of(dlsym(RTLD_DEFAULT, "free"));
    Dl_info libc = file_of(dlsym(RTLD_DEFAULT, "getppid"));
    reply_new_record();
#ifdef __GLIBC__
    reply("libc", "glibc");
#else
    reply("libc", "libc");
#endif
    reply("malloc", allocates.dli_fbase != frees.dli_fbase             ? "(mixed)"
                    : allocates.dli_fbase == libc.dli_fbase            ? "(libc)"
                    : allocates.dli_fbase == file_of(&first).dli_fbase ? "(linked)"
                                                                       : allocates.dli_fname);
}
