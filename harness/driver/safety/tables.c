/* The tables of the "safety" section. */
#include "parts.h"

#include <ctype.h>

static const char *in_capitals(const char *text) {
    char *copy = format("%s", text);
    for (char *at = copy; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return copy;
}

/* The backends that gave each verdict and detail. */
static remarks seen_by(const run *r, const probe *p) {
    remarks seen = {0};
    LIST_FOR_EACH (f, r->findings)
        if (f->probe == p)
            add_remark(&seen, format("%s: %s", verdict_name(f->verdict), f->detail),
                       f->backend->name);
    return seen;
}

static bool fails_somewhere(const run *r, const probe *p) {
    LIST_FOR_EACH (f, r->findings)
        if (f->probe == p && is_shortcoming(p, f->verdict))
            return true;
    return false;
}

static table *add_matrix(run *r, const char *id, const char *title, bool hazards) {
    probed_list all = r->probe_plan->backends;
    table *t = NULL;
    const char *group = NULL;
    LIST_FOR_EACH (p, r->probes) {
        if (hazards != !p->capability)
            continue;
        if (!t) {
            t = add_table(r, "safety", id, title);
            LIST_ADD(t->columns, "probe");
            LIST_FOR_EACH (s, all)
                LIST_ADD(t->columns, s->backend->name);
        }
        if (!same(group, p->group))
            table_add_row(t, WORDS(in_capitals(group = p->group)));
        table_add_row(t, WORDS(p->name));
        LIST_FOR_EACH (f, r->findings) /* which are in the order of the columns */
            if (f->probe == p)
                table_add_verdict(t, f->breaks_claim ? "FAIL" : verdict_name(f->verdict),
                                  f->verdict);
        if (fails_somewhere(r, p))
            LIST_ADD(t->notes, format("%s: %s %s", p->name, p->property, p->advice));
    }
    return t;
}

static void compose_matrices(run *r) {
    table *t = add_matrix(r, "safety-matrix", "Safety: what a backend can promise", false);
    if (t)
        LIST_ADD(t->notes, "refused: stopped with a clear message. fail: a limit that the backend "
                           "declares. FAIL: it claims otherwise. shared, private: whether the "
                           "state is the thread's or the coroutine's; neither is a failure.");
    t = add_matrix(r, "safety-hazards",
                   "Safety: hazards, which no backend is asked to promise against", true);
    if (t)
        LIST_ADD(t->notes,
                 "These depend on the backend, the compiler, the C library and your code. "
                 "Failing one harms a program as much as any other failure, but does not change "
                 "the exit status.");
}

static const char *claim_of(const probe *p) {
    return same(p->capability, "all") ? "which every backend must pass"
                                      : format("though it claims \"%s\"", p->capability);
}

/* Whatever makes the exit status non-zero. */
static void explain_failures(const run *r, const strategy *b, table *t) {
    LIST_FOR_EACH (f, r->findings) {
        if (f->backend != b)
            continue;
        if (f->breaks_claim)
            LIST_ADD(t->notes, format("%s fails %s, %s: %s", b->name, f->probe->name,
                                      claim_of(f->probe), f->detail));
        else if (f->verdict == VERDICT_ERROR)
            LIST_ADD(t->notes, format("error in %s on %s: %s", f->probe->name, b->name, f->detail));
    }
}

static void compose_summary(run *r) {
    table *t = add_backend_summary(r);
    probed_list all = r->probe_plan->backends;
    LIST_FOR_EACH (s, all) {
        const strategy *b = s->backend;
        if (s->description.head)
            explain_failures(r, b, t);
        else
            LIST_ADD(t->notes, format("%s, %s: %s", b->name, verdict_name(s->otherwise.verdict),
                                      s->otherwise.detail));
    }
}

static void compose_details(run *r) {
    table *t = add_table(r, "safety", "safety-probes",
                         "Safety: each probe, what was seen, and what to do");
    t->long_form = true;
    t->columns = WORDS("probe", "property", "seen", "what to do");
    LIST_FOR_EACH (p, r->probes) {
        words sentences = {0};
        remarks seen = seen_by(r, p);
        LIST_FOR_EACH (what, seen)
            LIST_ADD(sentences, format("On %s, %s.", join_in_prose(what->names), what->text));
        table_add_row(t, WORDS(p->name, p->property, join(sentences, " "), p->advice));
    }
}

/* Whoever names probes wants to read what they saw, on the terminal too. */
static void add_details_to_notes(const run *r, table *t) {
    LIST_FOR_EACH (p, r->probes) {
        remarks seen = seen_by(r, p);
        LIST_FOR_EACH (what, seen)
            LIST_ADD(t->notes,
                     format("%s on %s, %s.", p->name, join_in_prose(what->names), what->text));
    }
}

void compose_safety(run *r) {
    compose_matrices(r);
    compose_2003(r);
    compose_summary(r);
    if (r->options.probes.count)
        add_details_to_notes(r, r->tables.items[r->tables.count - 1]);
    if (r->probes.count)
        compose_details(r);
}
