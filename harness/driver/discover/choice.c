#include "choice.h"
#include "manifest.h"
#include "sizes.h"

void choose_backends(run *r) {
    words known = backend_names(r), wanted = {0};
    LIST_ADD_ALL(wanted, r->options.backends);
    if (r->options.against)
        LIST_ADD(wanted, r->options.against);
    LIST_FOR_EACH (name, wanted)
        if (!contains(known, name))
            refuse_name(r, "backend", name, known);
    find_backends(r);
    const strategy *unit = find_strategy(r, r->options.against);
    if (unit && (unit->emulator || unit->status == STATUS_SKIPPED))
        die("no ratios can be taken against %s, which is not timed here: %s", unit->name,
            unit->reason ? unit->reason : "it runs only under emulation");
}

static bool is_chosen(const options *o, const bench_case *c) {
    bool usual = o->full || c->is_default;
    if (o->workloads.count)
        return contains(o->workloads, c->name) || (usual && contains(o->workloads, c->family));
    return o->quick ? c->is_headline || c->like_for_like : usual;
}

static void check_workload_name(const run *r, const char *name) {
    words families = {0}, siblings = {0};
    LIST_FOR_EACH (c, r->cases) {
        if (same(c->name, name) || same(c->family, name))
            return;
        add_once(&families, c->family);
        if (starts_with(name, format("%s/", c->family)))
            LIST_ADD(siblings, c->name);
    }
    refuse_size(r, name);
    LIST_FOR_EACH (pattern, r->patterns)
        if (starts_with(name, format("%s/", pattern->family)))
            LIST_ADD(siblings, pattern->name);
    refuse_name(r, "workload", name, siblings.count ? siblings : families);
}

static void check_inputs(const run *r) {
    words readers = {0};
    LIST_FOR_EACH (c, r->cases)
        if (c->reads_file)
            add_once(&readers, c->family);
    LIST_FOR_EACH (name, r->options.inputs.keys)
        if (!contains(readers, name))
            die("no workload named %s reads a file; these do: %s", name, join(readers, " "));
}

/* Where both runs have a case, what `judge` says of it decides. */
static void keep_chosen(run *r, const run *judge) {
    case_list kept = {0};
    LIST_FOR_EACH (c, r->cases) {
        const bench_case *judged = find_case(judge, c->name);
        if (is_chosen(&r->options, judged ? judged : c))
            LIST_ADD(kept, c)->file = field(&r->options.inputs, c->family);
    }
    r->cases = kept;
}

enum { CROWD = 1000 };

/* Crowds take most of a run's time, and a variant is there for what its switch costs. */
static void spare_variants(const run *r) {
    const options *o = &r->options;
    if (o->full || o->workloads.count || o->backends.count)
        return;
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells)
            if (c->warms_up && c->size >= CROWD && one->status == STATUS_OK &&
                one->strategy->variant && !same(o->against, one->strategy->name)) {
                one->status = STATUS_SKIPPED;
                one->reason = "a variant is timed here only with FULL=1, BACKENDS or WORKLOADS";
            }
}

void choose_cases(run *r) {
    LIST_FOR_EACH (name, r->options.workloads)
        check_workload_name(r, name);
    if (!r->options.quick && !r->options.workloads.count &&
        field(find_program(r, NULL, "baselines")->built, "first_table_only"))
        die("the last build was for QUICK=1, and has only the first table's workloads; run make");
    check_inputs(r);
    if (r->base) {
        keep_chosen(r->base, r);
        spare_variants(r->base);
    }
    keep_chosen(r, r);
    spare_variants(r);
}

void choose_sides(run *r) {
    strategy *coroutines = NULL;
    LIST_FOR_EACH (b, r->strategies) {
        if (!can_be_timed(b))
            continue;
        if (is_kernel_thread(b) && (!r->threads || same(b->role, ROLE_THREADS)))
            r->threads = b;
        if (!is_kernel_thread(b) && (!coroutines || b->native))
            coroutines = b;
    }
    r->against = r->options.against ? find_strategy(r, r->options.against)
                 : coroutines       ? coroutines
                                    : r->threads;
}
