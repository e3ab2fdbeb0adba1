/* Who can carry the load. That follows from capabilities and roles, never from names. */
#include "discover/catalog.h"
#include "discover/choice.h"
#include "discover/manifest.h"
#include "model.h"
#include "report/compose.h"

kind kind_of(const strategy *s) {
    return same(s->role, ROLE_CALL)       ? KIND_CEILING
           : is_kernel_thread(s)          ? KIND_THREADS
           : s->capabilities & CORO_STACK ? KIND_STACKS
                                          : KIND_STACKLESS;
}

static cell *thread_for_each_task(const bench_case *c) {
    LIST_FOR_EACH (one, c->cells)
        if (one->strategy->baseline && is_kernel_thread(one->strategy))
            return one;
    return NULL;
}

static const char *why_unfit(const model *m, const strategy *b) {
    const cell *threads = thread_for_each_task(m->of);
    if (is_kernel_thread(b))
        return format("its threads take turns in lock step, as no server's do%s",
                      threads ? format("; see %s", threads->strategy->name) : "");
    unsigned needs =
        (m->load.threads > 1 ? CORO_THREADS : 0) | (m->load.migrates ? CORO_MIGRATES : 0);
    words lacks = lacks_of(needs & ~b->capabilities);
    return lacks.count ? lacks.items[0] : NULL;
}

/* Where the usual one is not in the run, the first backend named, or built, stands in. */
static cell *assumed_current(const run *r) {
    cell_list order = {0};
    LIST_FOR_EACH (one, r->model->of->cells)
        if (same(one->strategy->role, ROLE_USUAL))
            LIST_ADD(order, one);
    LIST_FOR_EACH (name, r->options.backends)
        LIST_ADD(order, find_cell(r->model->of, name));
    LIST_FOR_EACH (s, r->strategies)
        if (kind_of(s) != KIND_CEILING)
            LIST_ADD(order, find_cell(r->model->of, s->name));
    LIST_FOR_EACH (one, order)
        if (one && one->status == STATUS_OK)
            return one;
    die("no strategy here can carry this load");
}

static cell *named_current(const run *r) {
    const bench_case *c = r->model->of;
    cell *named = find_cell(c, r->options.against);
    if (named)
        return is_kernel_thread(named->strategy) && thread_for_each_task(c)
                   ? thread_for_each_task(c)
                   : named;
    words known = backend_names(r);
    LIST_FOR_EACH (one, c->cells)
        add_once(&known, one->strategy->name);
    refuse_name(r, "strategy", r->options.against, known);
}

void require_current(const run *r) {
    const cell *one = r->model->current;
    if (one->status != STATUS_OK)
        die("%s cannot carry this load here (%s: %s); change the load, or name another --against",
            one->strategy->name, status_name(one->status), one->reason);
}

void find_entrants(run *r) {
    model *m = r->model;
    const char *against = r->options.against;
    if (against && !contains(backend_names(r), against))
        r->options.against = NULL; /* a baseline, perhaps, and those are not known yet */
    choose_backends(r);
    r->options.against = against;
    LIST_FOR_EACH (p, r->programs)
        if (same(field(p->built, "kind"), "worker") || !p->backend)
            p->subject = "model";
    find_cases(r);
    if (!r->cases.count)
        die("the workers in %s have no model; run make first", r->build_folder);
    m->of = r->cases.items[0];
    LIST_FOR_EACH (one, m->of->cells) {
        strategy *s = one->strategy;
        if (one->status != STATUS_OK || (s->baseline && !same(s->role, ROLE_COROUTINES)))
            continue;
        if (is_kernel_thread(s) && (!m->probed_threads || same(s->role, ROLE_THREADS)))
            m->probed_threads = s;
        if ((one->reason = why_unfit(m, s)))
            one->status = STATUS_NA;
    }
    m->current = against ? named_current(r) : assumed_current(r);
    r->against = m->current->strategy;
    require_current(r);
}

static bool is_a_choice(const strategy *s) {
    return !s->variant && !s->other_abi;
}

strategy_list strategies_to_probe(const run *r) {
    const model *m = r->model;
    strategy_list wanted = {0};
    LIST_FOR_EACH (one, m->of->cells)
        if (one == m->current || one->strategy == m->probed_threads ||
            (one->status == STATUS_OK && is_a_choice(one->strategy)))
            LIST_ADD(wanted, one->strategy);
    return wanted;
}

cell_list moves(const run *r) {
    cell_list found = {0};
    strategy_list order = ranked(r, r->cases);
    LIST_FOR_EACH (s, order) {
        cell *one = timed_cell(r->model->of, s);
        if (one && s != r->against && is_a_choice(s))
            LIST_ADD(found, one);
    }
    return found;
}
