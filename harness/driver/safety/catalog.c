/* Which probes there are, as the backends' probers describe them. */
#include "parts.h"

#include <stdlib.h>
#include <string.h>

enum { SECONDS_TO_DESCRIBE = 30 };

survey *survey_of(const run *r) {
    static LIST(survey) surveys;
    LIST_FOR_EACH (known, surveys)
        if (known->run == r)
            return known;
    return LIST_ADD(surveys, NEW(survey, .run = r));
}

/* Every probe's lines have the same keys, so the first match after its name is its own. */
static const char *lines_of(const char *description, const char *name) {
    return description ? strstr(description, format("\nprobe=%s\n", name)) : NULL;
}

const char *declared(const subject *s, const probe *p, const char *key) {
    return value_after(lines_of(s->description, p->name), format("%s=", key));
}

static subject *meet(survey *all, backend *b) {
    subject *s = NEW(subject, .backend = b, .verdict = "error", .reason = b->reason);
    if (b->status != STATUS_OK) {
        s->verdict = b->status == STATUS_FAILED ? "error" : "skipped";
        return s;
    }
    outcome answer =
        ask_prober(b, &(setting){.program = "prober"}, WORDS("describe"), SECONDS_TO_DESCRIBE);
    const char *capabilities = value_after(answer.out, "capabilities=");
    if (!succeeded(answer) || !capabilities) {
        s->reason = format("its prober, which `make safety` builds, %s", describe_failure(answer));
        return s;
    }
    s->description = answer.out;
    b->capabilities = (unsigned)strtoul(capabilities, NULL, 10);
    find_builds(all, s);
    return s;
}

static const char *required(const subject *s, const probe *p, const char *key) {
    const char *value = declared(s, p, key);
    if (!value)
        die("the probe %s has no .%s", p->name, key);
    return value;
}

static void learn_probes(const subject *s, run *r, words *known) {
    words lines = split(s->description, '\n'), own = {0};
    LIST_FOR_EACH (line, lines) {
        if (!starts_with(line, "probe="))
            continue;
        const char *name = line + strlen("probe=");
        if (!*name || strpbrk(name, ", "))
            die("a probe is named '%s': a name is one word, without commas", name);
        if (contains(own, name))
            die("two probes are named %s", name);
        LIST_ADD(own, name);
        if (contains(*known, name))
            continue;
        LIST_ADD(*known, name);
        if (r->options.probes.count && !contains(r->options.probes, name))
            continue;
        probe *p = LIST_ADD(r->probes, NEW(probe, .name = name));
        p->group = required(s, p, "group");
        p->property = required(s, p, "property");
        p->advice = required(s, p, "advice");
        const char *checks = declared(s, p, "checks");
        if (!checks)
            die("the probe %s must set .checks to one capability, PROBE_EVERY_BACKEND or "
                "PROBE_LANGUAGE_HAZARD",
                name);
        p->capability = same(checks, "hazard") ? NULL : checks;
    }
}

static int by_group_then_name(const void *first, const void *second) {
    const probe *a = *(probe *const *)first, *b = *(probe *const *)second;
    int order = strcmp(a->group, b->group);
    return order ? order : strcmp(a->name, b->name);
}

void find_probes(run *r) {
    words known = {0};
    survey *all = survey_of(r);
    LIST_FOR_EACH (b, r->backends)
        if (!b->baseline)
            learn_probes(LIST_ADD(all->subjects, meet(all, b)), r, &known);
    if (!known.count)
        return; /* run_probes says why */
    LIST_FOR_EACH (wanted, r->options.probes)
        if (!contains(known, wanted) && !r->is_base)
            die("no probe is named %s; there are: %s", wanted, join(known, " "));
    if (r->probes.count)
        qsort(r->probes.items, r->probes.count, sizeof(probe *), by_group_then_name);
    find_allocators(all);
}
