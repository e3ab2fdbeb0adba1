/* Which probes there are, as the backends' probers describe them. */
#include "discover/catalog.h"
#include "discover/manifest.h"
#include "parts.h"

#include <stdlib.h>
#include <string.h>

const record *declared(const probed_backend *s, const probe *p) {
    return find_record(s->description.records, "probe", p->name);
}

static probed_backend *ask_backend(run *r, strategy *b) {
    probed_backend *s = NEW(probed_backend, .backend = b, .prober = find_program(r, b, "prober"));
    if (b->status != STATUS_OK) {
        s->otherwise =
            (observation){b->status == STATUS_FAILED ? VERDICT_ERROR : VERDICT_SKIPPED, b->reason};
        return s;
    }
    s->description =
        s->prober ? describe_program(s->prober) : (description){.trouble = "is missing"};
    if (s->description.trouble) {
        s->otherwise =
            (observation){VERDICT_ERROR, format("its prober, which `make safety` builds, %s",
                                                s->description.trouble)};
        return s;
    }
    const char *obstacle = field(s->description.head, "unavailable");
    if (obstacle) {
        exclude_backend(r, b, STATUS_SKIPPED, obstacle);
        s->otherwise = (observation){VERDICT_SKIPPED, obstacle};
        s->description = (description){0};
        return s;
    }
    b->capabilities = capabilities_named(field_words(s->description.head, "capabilities"));
    find_builds(r, s);
    return s;
}

static const char *required(const record *said, const char *key) {
    if (!field(said, key))
        die("the probe %s has no .%s", field(said, "probe"), key);
    return field(said, key);
}

static probe *read_probe(const record *said) {
    const char *name = field(said, "probe"), *checks = field(said, "checks");
    if (!checks)
        die("the probe %s must set .checks to one capability, PROBE_EVERY_BACKEND or "
            "PROBE_LANGUAGE_HAZARD",
            name);
    if (field(said, "question") && !(field(said, "if-none-fail") && field(said, "if-some-fail")))
        die("the probe %s has a .question, so it needs .if_none_fail and .if_some_fail", name);
    return NEW(probe, name, required(said, "group"), required(said, "property"),
               required(said, "advice"), same(checks, "hazard") ? NULL : checks, said,
               situation_named(field(said, "situation")),
               field_or(said, "symptom", format("fails the probe %s", name)));
}

static void add_probes(run *r, const probed_backend *s, words *known) {
    words own = {0};
    LIST_FOR_EACH (said, s->description.records) {
        if (!contains(said->keys, "probe"))
            continue;
        const char *name = field_or(said, "probe", "");
        if (!*name || strpbrk(name, ", \n"))
            die("a probe is named '%s': a name is one word, without commas", name);
        if (contains(own, name))
            die("two probes are named %s", name);
        LIST_ADD(own, name);
        if (!contains(*known, name) &&
            (!r->options.probes.count || contains(r->options.probes, name)))
            LIST_ADD(r->probes, read_probe(said));
        add_once(known, name);
    }
}

static int by_group_then_name(const void *first, const void *second) {
    const probe *a = *(probe *const *)first, *b = *(probe *const *)second;
    int order = strcmp(a->group, b->group);
    return order ? order : strcmp(a->name, b->name);
}

void find_probes(run *r) {
    words known = {0};
    r->probe_plan = NEW(probe_plan, .backends = {0});
    LIST_FOR_EACH (b, r->strategies)
        if (!b->baseline)
            add_probes(r, LIST_ADD(r->probe_plan->backends, ask_backend(r, b)), &known);
    r->probe_plan->known_probes = known.count;
    if (!known.count)
        return; /* run_probes says why */
    LIST_FOR_EACH (wanted, r->options.probes)
        if (!contains(known, wanted) && !r->is_base)
            refuse_name(r, "probe", wanted, known);
    if (r->probes.count)
        qsort(r->probes.items, r->probes.count, sizeof(probe *), by_group_then_name);
    find_allocators(r);
}
