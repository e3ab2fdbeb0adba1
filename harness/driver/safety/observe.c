/* Running one probe once, and reading a verdict from how its process ended. */
#include "parts.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SECONDS = 10, EMULATOR_SLOWDOWN = 4 };

outcome ask_prober(const backend *b, const setting *how, words arguments, double seconds) {
    command wanted = {.argv = backend_program(b, how->program), .seconds = seconds};
    LIST_FOR_EACH (argument, arguments)
        LIST_ADD(wanted.argv, argument);
    LIST_ADD(wanted.environment, format("LD_PRELOAD=%s", how->preload ? how->preload : ""));
    outcome result = run_command(wanted);
    /* The emulator's report of a crash is not a message from the program. */
    const char *report = b->emulator ? strstr(result.err, "qemu: uncaught target signal") : NULL;
    if (report)
        result.err = format("%.*s", (int)(report - result.err), result.err);
    return result;
}

bool malloc_is_in_use(const setting *how, const char *prober_output) {
    const char *found = value_after(prober_output, "malloc=");
    return !how->malloc || (found && same(basename(found), basename(how->malloc)));
}

static const char *line_that_says(const char *text, const char *word) {
    words lines = split(text, '\n');
    LIST_FOR_EACH (line, lines)
        if (word && strcasestr(line, word))
            return line;
    return NULL;
}

static observation without_verdict(outcome result) {
    if (result.how == TIMED_OUT)
        return (observation){"fail", format("hung: %s", describe_failure(result))};
    if (succeeded(result))
        return (observation){"error", "the process exited without a verdict"};
    const char *refusal = line_that_says(result.err, value_after(result.out, "refusal="));
    if (refusal)
        return (observation){"refused", format("stopped with \"%.200s\"", refusal)};
    bool faulted = result.how == SIGNALLED && (result.code == SIGSEGV || result.code == SIGBUS);
    if (faulted && value_after(result.out, "fault="))
        return (observation){"pass", "stopped by a memory fault, with no message to name it"};
    return (observation){"fail", describe_failure(result)};
}

observation observe(const subject *s, const probe *p, const setting *how) {
    double seconds = strtod(declared(s, p, "seconds"), NULL);
    seconds =
        (seconds ? seconds : DEFAULT_SECONDS) * (s->backend->emulator ? EMULATOR_SLOWDOWN : 1);
    outcome result = ask_prober(s->backend, how, WORDS("run", p->name), seconds);
    if (!value_after(result.out, "started="))
        return (observation){"error", format("did not start: %s", describe_failure(result))};
    if (!malloc_is_in_use(how, result.out))
        return (observation){"error", "that allocator was not the one in use"};

    const char *verdict = value_after(result.out, "verdict=");
    const char *detail = value_after(result.out, "detail=");
    if (!verdict)
        return without_verdict(result);
    words known = WORDS("pass", "refused", "fail", "shared", "private", "n/a", "skipped", "error");
    if (!contains(known, verdict))
        return (observation){"error", format("'%s' is not a verdict", verdict)};
    return (observation){verdict, detail ? detail : "the probe gave no detail"};
}
