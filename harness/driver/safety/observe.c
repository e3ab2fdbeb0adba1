/* Running one probe once, and reading a verdict from how its process ended. */
#include "parts.h"

#include <signal.h>
#include <string.h>

enum { DEFAULT_SECONDS = 10, EMULATOR_SLOWDOWN = 4 };

outcome ask_prober(const setting *how, words arguments, double seconds) {
    words environment = WORDS(format("LD_PRELOAD=%s", how->preload ? how->preload : ""));
    return run_program(how->prober, (command){arguments, environment, .seconds = seconds});
}

bool malloc_is_in_use(const setting *how, const record *said) {
    return !how->malloc || same(file_name(field_or(said, "malloc", "")), file_name(how->malloc));
}

static const char *line_that_says(const char *text, const char *word) {
    words lines = split(text, '\n');
    LIST_FOR_EACH (line, lines)
        if (word && strcasestr(line, word))
            return line;
    return NULL;
}

static observation without_verdict(outcome result, const record *said) {
    if (result.how == TIMED_OUT)
        return (observation){VERDICT_FAIL, format("hung: %s", describe_failure(result))};
    if (succeeded(result))
        return (observation){VERDICT_ERROR, "the process exited without a verdict"};
    const char *refusal = line_that_says(result.err, field(said, "refusal"));
    if (refusal)
        return (observation){VERDICT_REFUSED, format("stopped with \"%.200s\"", refusal)};
    bool faulted = result.how == SIGNALLED && (result.code == SIGSEGV || result.code == SIGBUS);
    if (faulted && field(said, "fault"))
        return (observation){VERDICT_PASS, "stopped by a memory fault, with no message to name it"};
    return (observation){VERDICT_FAIL, describe_failure(result)};
}

observation observe(const probed_backend *s, const probe *p, const setting *how) {
    double seconds = field_number(declared(s, p), "seconds", 0);
    seconds =
        (seconds ? seconds : DEFAULT_SECONDS) * (s->backend->emulator ? EMULATOR_SLOWDOWN : 1);
    outcome result = ask_prober(how, WORDS("run", p->name), seconds);
    const record *said = read_record(result.out);
    if (!field(said, "started"))
        return (observation){VERDICT_ERROR, format("did not start: %s", describe_failure(result))};
    if (!malloc_is_in_use(how, said))
        return (observation){VERDICT_ERROR, "that allocator was not the one in use"};

    const char *name = field(said, "verdict");
    verdict given;
    if (!name)
        return without_verdict(result, said);
    if (!verdict_named(name, &given))
        return (observation){VERDICT_ERROR, format("'%s' is not a verdict", name)};
    return (observation){given, field_or(said, "detail", "the probe gave no detail")};
}
