/* What the probes found that matters in the user's situation: what they live with now, and what a
   move would add or end. */
#include "model.h"
#include "safety/safety.h"
#include "util/remarks.h"

/* Whose findings speak for it, or NULL. */
static const strategy *probed_as(const run *r, const strategy *s) {
    const strategy *backend = !s->baseline          ? s
                              : is_kernel_thread(s) ? r->model->probed_threads
                                                    : NULL;
    LIST_FOR_EACH (f, r->findings)
        if (f->backend == backend)
            return backend;
    return NULL;
}

static bool applies(const run *r, const probe *p) {
    const char *in = p->situation->name;
    return same(in, "staying") || (r->model->load.migrates && same(in, "moving"));
}

/* In rising order of weight, where several probes share a symptom. */
typedef enum { UNPROBED, FREE, UNTRIED, AFFECTED } exposure;

static exposure exposure_to(const run *r, const strategy *s, const char *symptom) {
    const strategy *backend = probed_as(r, s);
    exposure worst = UNPROBED;
    LIST_FOR_EACH (f, r->findings) {
        if (f->backend != backend || !applies(r, f->probe) || !same(f->probe->symptom, symptom))
            continue;
        bool untried = f->verdict == VERDICT_NA || f->verdict == VERDICT_SKIPPED ||
                       f->verdict == VERDICT_ERROR;
        exposure seen = is_shortcoming(f->probe, f->verdict) ? AFFECTED : untried ? UNTRIED : FREE;
        worst = seen > worst ? seen : worst;
    }
    return worst;
}

static words exposed(const run *r, cell_list others, const char *symptom, exposure how) {
    words names = {0};
    LIST_FOR_EACH (one, others)
        if (exposure_to(r, one->strategy, symptom) == how)
            LIST_ADD(names, one->strategy->name);
    return names;
}

/* Symptoms of which there is the same to say share a sentence. */
static void describe_hazards(run *r, cell_list others) {
    remarks present = {0}, added = {0};
    LIST_FOR_EACH (p, r->probes) {
        exposure now = exposure_to(r, r->against, p->symptom);
        words names = exposed(r, others, p->symptom, now == AFFECTED ? FREE : AFFECTED);
        if (now == AFFECTED)
            add_remark(&present,
                       names.count ? format("Moving to %s ends that.", any_of(names))
                                   : "No move was seen to end that.",
                       p->symptom);
        else if (names.count)
            add_remark(&added, format("%s %s", now == FREE ? "new with" : "with", any_of(names)),
                       p->symptom);
    }
    LIST_FOR_EACH (one, present)
        LIST_ADD(r->headline,
                 format("Hazard%s that you have now: %s. %s", one->names.count > 1 ? "s" : "",
                        join(one->names, "; "), one->text));
    LIST_FOR_EACH (one, added)
        LIST_ADD(r->headline, format("Hazard%s %s: %s.", one->names.count > 1 ? "s" : "", one->text,
                                     join(one->names, "; ")));
}

static bool has_verdict(const run *r, const strategy *s, const probe *p, verdict wanted) {
    const strategy *backend = probed_as(r, s);
    LIST_FOR_EACH (f, r->findings)
        if (f->backend == backend && f->probe == p)
            return f->verdict == wanted;
    return false;
}

/* Such as a signal mask for each task, which may be all that the gain is made of. */
static void describe_lost_traits(run *r) {
    remarks lost = {0};
    LIST_FOR_EACH (one, r->model->picks) {
        words traits = {0};
        LIST_FOR_EACH (p, r->probes)
            if (field(p->description, "trait") && has_verdict(r, r->against, p, VERDICT_PRIVATE) &&
                probed_as(r, one->strategy) && !has_verdict(r, one->strategy, p, VERDICT_PRIVATE))
                add_once(&traits, field(p->description, "trait"));
        if (traits.count)
            add_remark(&lost, join_in_prose(traits), one->strategy->name);
    }
    words parts = {0};
    LIST_FOR_EACH (one, lost)
        LIST_ADD(parts, format("with %s, %s", join_in_prose(one->names), one->text));
    if (parts.count)
        LIST_ADD(r->headline, format("What a task has now and would lose: %s.", join(parts, "; ")));
}

/* A scheduler that keeps "the current worker" in a thread-local has to change. */
static void describe_own_thread_locals(run *r, cell_list others) {
    words names = {0};
    LIST_FOR_EACH (one, others)
        if (has_own_thread_locals(one->strategy))
            LIST_ADD(names, one->strategy->name);
    if (names.count && !has_own_thread_locals(r->against))
        LIST_ADD(r->headline,
                 format("With %s, a task has thread-locals of its own, and does not see "
                        "its resumer's.",
                        join_in_prose(names)));
}

static void describe_unprobed(run *r, cell_list others) {
    cell_list all = {0};
    LIST_ADD(all, r->model->current);
    LIST_ADD_ALL(all, others);
    words parts = {0};
    LIST_FOR_EACH (one, all) {
        const strategy *s = one->strategy;
        if (!probed_as(r, s))
            LIST_ADD(parts, s->limits ? format("%s (%s)", s->name, s->limits) : s->name);
    }
    if (parts.count)
        LIST_ADD(r->headline,
                 format("Not probed, so not known to be any safer: %s.", join_in_prose(parts)));
}

void compose_hazards(run *r) {
    cell_list all = moves(r), others = {0};
    LIST_FOR_EACH (one, all)
        if (kind_of(one->strategy) != KIND_CEILING)
            LIST_ADD(others, one);
    describe_own_thread_locals(r, others);
    if (!r->findings.count) {
        LIST_ADD(r->headline, "No probe ran, so this verdict says nothing about hazards.");
        return;
    }
    describe_hazards(r, others);
    describe_lost_traits(r);
    describe_unprobed(r, others);
    LIST_ADD(r->headline,
             format("%sFor hazards with C++, fork or a profiler, see the run's safety tables.",
                    r->options.probes.count ? "Only the probes that you named ran. " : ""));
}
