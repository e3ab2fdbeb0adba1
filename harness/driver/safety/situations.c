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
    words failed, broke, untried;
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

/* Those names, or the exceptions if that is shorter. */
static const char *among(words all, words names) {
    words others = {0};
    LIST_FOR_EACH (name, all)
        if (!contains(names, name))
            LIST_ADD(others, name);
    if (names.count <= others.count + 2)
        return join(names, ", ");
    return others.count ? format("all but %s", join(others, ", ")) : "all";
}

static const char *why_unknown(const run *r, const finding *f) {
    if (f->verdict == VERDICT_ERROR)
        return "unknown: a probe broke";
    tally found = count(r, f->backend, f->probe->situation);
    return format("%s: %s", found.held + found.failed.count ? "partly untried" : "untried",
                  f->verdict == VERDICT_NA ? f->detail : "this machine lacks something");
}

/* What goes wrong, and then what is not known, each with the backends that it is true of. */
static remarks troubles_in(const run *r, const situation *in, words probed) {
    remarks wrong = {0}, unknown = {0};
    bool any_ran = false;
    LIST_FOR_EACH (f, r->findings) {
        if (f->probe->situation != in || !contains(probed, f->backend->name))
            continue;
        any_ran = true;
        if (f->verdict == VERDICT_FAIL)
            add_remark(&wrong, f->probe->symptom, f->backend->name);
        else if (f->verdict == VERDICT_ERROR || was_not_tried(f))
            add_remark(&unknown, why_unknown(r, f), f->backend->name);
    }
    LIST_ADD_ALL(wrong, unknown);
    if (!wrong.count)
        LIST_FOR_EACH (name, probed)
            add_remark(&wrong,
                       any_ran ? "nothing, in the probes that ran" : "not probed in this run",
                       name);
    return wrong;
}

static void add_note(table *t, const char *lead, remarks all, words probed) {
    words parts = {0};
    LIST_FOR_EACH (one, all)
        LIST_ADD(parts, format("%s (%s)", one->text, among(probed, one->names)));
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
    remarks owed = {0}, traits = {0};
    LIST_FOR_EACH (f, r->findings) {
        const char *trait = field(f->probe->description, "trait");
        if (f->owed_to_layer)
            add_remark(&owed, f->owed_to_layer, f->backend->name);
        if (trait && f->verdict == VERDICT_PRIVATE)
            add_remark(&traits, trait, f->backend->name);
    }
    add_note(t, "A library used alone may lack what corobench's layer adds:", owed, probed);
    add_note(t, "Not faults: a coroutine has", traits, probed);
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
    EACH_SITUATION (each) {
        remarks troubles = troubles_in(r, each, probed);
        LIST_FOR_EACH (one, troubles)
            table_add_row(t, WORDS(one == troubles.items[0] ? each->in_words : "", one->text,
                                   among(probed, one->names)));
    }
    add_notes(r, t, probed);
}
