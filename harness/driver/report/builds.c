/* Each program has a compiler, flags and a commit of its own. A run names one only if all agree. */
#include "compose.h"
#include "util/remarks.h"

static const struct {
    const char *key, *in_words;
    bool is_in_machine;
} aspects[] = {{"compiler", "compiler", true},
               {"cflags", "CFLAGS", true},
               {"ldflags", "LDFLAGS and LDLIBS", false},
               {"commit", "commit", true}};

/* The programs that ran, under each value. An emulated one is meant to have another compiler. */
static remarks values_of(const run *r, const char *key, bool emulated) {
    remarks values = {0};
    LIST_FOR_EACH (p, r->programs)
        if (p->has_run && p->built && emulated == (p->emulator != NULL))
            add_remark(&values, field_or(p->built, key, ""), p->name);
    return values.count || emulated ? values : values_of(r, key, true);
}

static const char *quoted(const char *value) {
    return *value ? format("\"%s\"", value) : "none";
}

static const char *describe_values(remarks values) {
    enum { MOST_NAMED = 4 };
    const remark *usual = values.items[0];
    LIST_FOR_EACH (value, values)
        usual = value->names.count > usual->names.count ? value : usual;
    words parts = {0};
    LIST_FOR_EACH (value, values) {
        size_t count = value->names.count;
        words named = {value->names.items, count < MOST_NAMED ? count : MOST_NAMED};
        if (value != usual)
            LIST_ADD(parts,
                     format("%s for %s%s", quoted(value->text), join(named, ", "),
                            count > MOST_NAMED ? format(" and %zu more", count - MOST_NAMED) : ""));
    }
    LIST_ADD(parts, values.count > 1 ? format("%s for the rest", quoted(usual->text))
                                     : quoted(usual->text));
    return join(parts, "; ");
}

static bool are_alike(remarks ours, remarks theirs) {
    return ours.count == 1 && theirs.count == 1 && same(ours.items[0]->text, theirs.items[0]->text);
}

void compose_builds(run *r) {
    for (size_t i = 0; i < sizeof aspects / sizeof *aspects; i++) {
        const char *key = aspects[i].key;
        remarks values = values_of(r, key, false);
        if (aspects[i].is_in_machine)
            add_field(&r->machine, key,
                      values.count == 1 ? values.items[0]->text
                      : values.count    ? format("mixed (%s)", describe_values(values))
                                        : "unknown");
        if (values.count > 1)
            LIST_ADD(
                r->warnings,
                format("This run's programs differ in their %s: %s. Run make to build them alike.",
                       aspects[i].in_words, describe_values(values)));
        /* A base is meant to be of another commit, and release 0.1 did not record its ldflags. */
        remarks base = r->base ? values_of(r->base, key, false) : (remarks){0};
        bool comparable = base.count && values.count && !same(key, "commit") &&
                          !(same(key, "ldflags") && r->base->programs.items[0]->is_from_0_1);
        if (comparable && !are_alike(values, base))
            LIST_ADD(r->warnings,
                     format("The base build differs from this one in its %s. There: %s. Here: %s.",
                            aspects[i].in_words, describe_values(base), describe_values(values)));
    }
}
