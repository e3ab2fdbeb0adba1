/* Safety summed up by the kind of program. Every failure counts alike, whether or not the backend
   claims otherwise and however many others share it. */
#include "parts.h"

static const situation situations[] = {{"staying", "coroutines stay on one thread"},
                                       {"moving", "they move between threads"},
                                       {"c++", "the code is C++"},
                                       {"hosting", "it forks, is profiled, or embeds a runtime"}};
#define EACH_SITUATION(each)                                                                       \
    for (const situation *each = situations;                                                       \
         each < situations + sizeof situations / sizeof *situations; each++)

const situation *situation_named(const char *name) {
    EACH_SITUATION (each)
        if (same(each->name, name))
            return each;
    return situations;
}

/* One backend's probes in one situation, by how they ended. */
typedef struct {
    words failed, refused, broke, untried;
    size_t held;
} tally;

static bool was_not_tried(const finding *f) {
    return f->verdict == VERDICT_NA || f->verdict == VERDICT_SKIPPED;
}

static tally count(const run *r, const strategy *b, const situation *in) {
    tally found = {0};
    LIST_FOR_EACH (f, r->findings) {
        if (f->backend != b || f->probe->situation != in)
            continue;
        if (f->verdict == VERDICT_FAIL)
            LIST_ADD(found.failed, f->probe->name);
        else if (is_shortcoming(f->probe, f->verdict))
            LIST_ADD(found.refused, f->probe->name);
        else if (f->verdict == VERDICT_ERROR)
            LIST_ADD(found.broke, f->probe->name);
        else if (was_not_tried(f))
            LIST_ADD(found.untried, f->probe->name);
        else
            found.held++;
    }
    return found;
}

static const char *tally_text(tally found) {
    words parts = {0};
    if (found.failed.count)
        LIST_ADD(parts, format("fails %s", join(found.failed, ", ")));
    if (found.refused.count)
        LIST_ADD(parts, format("refuses %s", join(found.refused, ", ")));
    if (found.broke.count)
        LIST_ADD(parts, format("error in %s", join(found.broke, ", ")));
    if (!parts.count && !found.held)
        return "not probed";
    if (!parts.count)
        LIST_ADD(parts, format("fails none of %zu", found.held));
    if (found.untried.count)
        LIST_ADD(parts, format("%zu untried", found.untried.count));
    return join(parts, "; ");
}

void sum_up_backend(const run *r, const probed_backend *s) {
    words parts = {0};
    EACH_SITUATION (each) {
        tally found = count(r, s->backend, each);
        LIST_ADD_ALL(s->backend->risks, found.failed);
        LIST_ADD_ALL(s->backend->risks, found.refused);
        LIST_ADD(parts, format("If %s: %s.", each->in_words, tally_text(found)));
    }
    s->backend->safety = s->description.head ? join(parts, " ") : "not probed";
}

table *add_backend_summary(run *r) {
    table *t =
        add_table(r, "safety", "safety-summary", "Safety: the probes that each backend fails");
    t->strategy_column = LIST_ADD(t->columns, "backend");
    t->wraps = true;
    EACH_SITUATION (each)
        LIST_ADD(t->columns, format("if %s", each->in_words));
    LIST_FOR_EACH (s, r->probe_plan->backends) {
        const strategy *b = s->backend;
        table_add_row(t, WORDS(format("%s%s", b->name, b->emulator ? " (emulated)" : "")));
        EACH_SITUATION (each)
            table_add(t, s->description.head ? tally_text(count(r, b, each)) : "not probed");
    }
    return t;
}

static words backends_that(const run *r, bool were_probed) {
    words names = {0};
    LIST_FOR_EACH (s, r->probe_plan->backends)
        if (were_probed == (s->description.head != NULL))
            LIST_ADD(names, s->backend->name);
    return names;
}

static bool has_no_answer(const finding *f) {
    return f->verdict == VERDICT_ERROR || was_not_tried(f);
}

/* What a finding shows of its backend, or NULL. */
typedef const char *reading(const finding *f);

static const char *its_symptom(const finding *f) {
    return is_shortcoming(f->probe, f->verdict) ? f->probe->symptom : NULL;
}

static const char *its_debt_to_layer(const finding *f) {
    return f->owed_to_layer;
}

static const char *its_trait(const finding *f) {
    return f->verdict == VERDICT_PRIVATE ? field(f->probe->description, "trait") : NULL;
}

/* The backends that have no answer from some probe that could show this. */
static words untried_for(const run *r, const char *text, reading *shows) {
    words probes = {0}, untried = {0};
    LIST_FOR_EACH (f, r->findings)
        if (same(shows(f), text) || (shows == its_symptom && same(f->probe->symptom, text)))
            add_once(&probes, f->probe->name);
    LIST_FOR_EACH (f, r->findings)
        if (has_no_answer(f) && contains(probes, f->probe->name))
            add_once(&untried, f->backend->name);
    return untried;
}

/* The remark's backends, or the exceptions if that is shorter. Only a backend that was tried can be
   an exception, since it then reads as safe. */
static const char *among(const run *r, words probed, const remark *one, reading *shows) {
    words untried = untried_for(r, one->text, shows), exceptions = {0};
    LIST_FOR_EACH (name, probed)
        if (!contains(one->names, name) && !contains(untried, name))
            LIST_ADD(exceptions, name);
    if (one->names.count <= exceptions.count + 2)
        return join(one->names, ", ");
    bool all_were_tried = one->names.count + exceptions.count == probed.count;
    if (!exceptions.count)
        return all_were_tried ? "all" : "all tried";
    return format(all_were_tried ? "all but %s" : "all tried, except %s", join(exceptions, ", "));
}

/* For what is not known, where an exception might be unknown for another reason. */
static const char *all_or_each(words probed, words names) {
    return names.count == probed.count && names.count > 2 ? "all" : join(names, ", ");
}

static const char *why_unknown(const run *r, const finding *f) {
    if (f->verdict == VERDICT_ERROR)
        return "unknown: a probe broke";
    tally found = count(r, f->backend, f->probe->situation);
    return format("%s: %s",
                  found.held + found.failed.count + found.refused.count ? "partly untried"
                                                                        : "untried",
                  f->verdict == VERDICT_NA ? f->detail : "this machine lacks something");
}

static void add_row(table *t, const char **heading, const char *what, const char *backends) {
    table_add_row(t, WORDS(*heading, what, backends));
    *heading = "";
}

/* What goes wrong, and then what is not known, each with the backends that it is true of. */
static void add_situation(const run *r, table *t, const situation *in, words probed) {
    remarks wrong = {0}, unknown = {0};
    bool any_ran = false;
    LIST_FOR_EACH (f, r->findings) {
        if (f->probe->situation != in || !contains(probed, f->backend->name))
            continue;
        any_ran = true;
        if (its_symptom(f))
            add_remark(&wrong, its_symptom(f), f->backend->name);
        else if (has_no_answer(f))
            add_remark(&unknown, why_unknown(r, f), f->backend->name);
    }
    const char *heading = in->in_words;
    LIST_FOR_EACH (one, wrong)
        add_row(t, &heading, one->text, among(r, probed, one, its_symptom));
    LIST_FOR_EACH (one, unknown)
        add_row(t, &heading, one->text, all_or_each(probed, one->names));
    if (*heading && probed.count)
        add_row(t, &heading, any_ran ? "nothing, in the probes that ran" : "not probed in this run",
                all_or_each(probed, probed));
}

static void add_note(const run *r, table *t, const char *lead, reading *shows, words probed) {
    remarks all = {0};
    LIST_FOR_EACH (f, r->findings)
        if (shows(f))
            add_remark(&all, shows(f), f->backend->name);
    words parts = {0};
    LIST_FOR_EACH (one, all)
        LIST_ADD(parts, format("%s (%s)", one->text, among(r, probed, one, shows)));
    if (parts.count)
        LIST_ADD(t->notes, format("%s %s.", lead, join(parts, "; ")));
}

static void add_notes(const run *r, table *t, words probed) {
    words unprobed = backends_that(r, false);
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells)
            if (one->strategy->baseline && one->strategy->safety && one->status == STATUS_OK)
                add_once(&unprobed, one->strategy->name);
    if (unprobed.count)
        LIST_ADD(t->notes,
                 format("Not probed, and so not among \"all\": %s.", join(unprobed, ", ")));
    add_note(r, t, "A library used alone may lack what corobench's layer adds:", its_debt_to_layer,
             probed);
    add_note(r, t, "Not faults: a coroutine has", its_trait, probed);
}

void compose_situations(run *r) {
    if (!r->findings.count)
        return;
    size_t known = r->probe_plan->known_probes;
    table *t =
        add_table(r, "summary", "safety-situations",
                  format("Safety by situation%s. The first group concerns every program",
                         r->probes.count < known
                             ? format(", from only %zu of the %zu probes", r->probes.count, known)
                             : ""));
    t->columns = WORDS("if", "what goes wrong", "with which backends");
    t->leading = t->wraps = t->is_grouped = true;
    words probed = backends_that(r, true);
    EACH_SITUATION (each)
        add_situation(r, t, each, probed);
    add_notes(r, t, probed);
}
