/* Running every probe on every backend. */
#include "parts.h"
#include "util/progress.h"

/* The worst verdict, with where it was seen and then how the other settings went. */
static observation observe_each(const probed_backend *s, const probe *p, settings all,
                                const char *under) {
    LIST(observation) seen = {0};
    verdict worst = VERDICT_NA;
    LIST_FOR_EACH (how, all) {
        observation one = observe(s, p, how);
        LIST_ADD(seen, (observation *)copy_of(&one, sizeof one));
        if (seen.count == 1 || verdict_severity(one.verdict) > verdict_severity(worst))
            worst = one.verdict;
    }
    remarks details = {0}, others = {0};
    for (size_t i = 0; i < seen.count; i++) {
        bool is_worst = seen.items[i]->verdict == worst;
        add_remark(is_worst ? &details : &others,
                   is_worst ? seen.items[i]->detail : verdict_name(seen.items[i]->verdict),
                   all.items[i]->name);
    }
    words parts = {0};
    LIST_FOR_EACH (detail, details)
        LIST_ADD(parts, format("%s (%s%s)", detail->text, under, join_in_prose(detail->names)));
    LIST_FOR_EACH (other, others)
        LIST_ADD(parts, format("%s %s%s", other->text, under, join_in_prose(other->names)));
    return (observation){worst, join(parts, "; ")};
}

static observation examine(const probed_backend *s, const probe *p) {
    if (!s->description.head)
        return s->otherwise;
    const record *said = declared(s, p);
    if (!said)
        return (observation){VERDICT_NA, "the probe is not built for this backend"};
    if (same(field(said, "status"), "n/a"))
        return (observation){VERDICT_NA, field_or(said, "reason", "no reason given")};
    const char *repeat = field(said, "repeat");
    if (same(repeat, "builds"))
        return observe_each(s, p, s->builds, "");
    if (same(repeat, "allocators"))
        return observe_each(s, p, s->allocators, "under ");
    return observe(s, p, s->builds.items[0]);
}

static void report_left_out(run *r) {
    remarks skipped = {0};
    LIST_FOR_EACH (f, r->findings)
        if (f->verdict == VERDICT_SKIPPED && f->backend->status == STATUS_OK)
            add_remark(&skipped, format("the probe %s, as %s", f->probe->name, f->detail),
                       f->backend->name);
    probed_list all = r->probe_plan->backends;
    LIST_FOR_EACH (s, all)
        if (!r->probes.count)
            add_remark(&skipped, format("every probe (%s)", s->otherwise.detail), s->backend->name);
    list_remarks(&r->left_out, skipped);
    report_missing_settings(r);
}

bool is_shortcoming(const probe *p, verdict seen) {
    return seen == VERDICT_FAIL ||
           (seen == VERDICT_REFUSED && field_is_set(p->description, "stop-is-a-limit"));
}

static bool is_claimed(const probe *p, const strategy *b) {
    return same(p->capability, "all") || contains(capability_names(b->capabilities), p->capability);
}

void run_probes(run *r) {
    probed_list all = r->probe_plan->backends;
    progress_begin("probing");
    LIST_FOR_EACH (p, r->probes) {
        LIST_FOR_EACH (s, all) {
            progress_show(format("%s on %s", p->name, s->backend->name), (double)r->findings.count,
                          (double)(r->probes.count * all.count));
            observation seen = examine(s, p);
            bool falls_short = is_shortcoming(p, seen.verdict);
            bool breaks_claim = falls_short && is_claimed(p, s->backend);
            bool is_safe = !falls_short && verdict_severity(seen.verdict) == SEVERITY_SAFE;
            LIST_ADD(r->findings,
                     NEW(finding, .probe = p, .backend = s->backend, .verdict = seen.verdict,
                         .detail = seen.detail, .breaks_claim = breaks_claim,
                         .owed_to_layer = is_safe ? field(declared(s, p), "owed-to-layer") : NULL));
        }
    }
    progress_end();
    LIST_FOR_EACH (s, all)
        sum_up_backend(r, s);
    report_left_out(r);
}

bool safety_failed(const run *r) {
    LIST_FOR_EACH (f, r->findings)
        if (f->breaks_claim || f->verdict == VERDICT_ERROR)
            return true;
    /* With no prober to name the probes, there are no findings to hold the error. */
    probed_list all = r->probe_plan ? r->probe_plan->backends : (probed_list){0};
    LIST_FOR_EACH (s, all)
        if (!s->description.head && s->otherwise.verdict == VERDICT_ERROR)
            return true;
    return false;
}
