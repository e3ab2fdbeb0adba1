#include "catalog.h"
#include "sizes.h"

#include <math.h>
#include <string.h>

typedef struct {
    program *worker;
    strategy *backend; /* NULL for a worker that has only baselines */
    records records;
} described_worker;

typedef LIST(described_worker) described_workers;

/* Returns what went wrong, or NULL. */
static const char *ask_worker(described_workers *all, program *worker, strategy *backend) {
    description said = describe_program(worker);
    if (said.trouble)
        return said.trouble;
    if (backend && field(said.head, "unavailable")) {
        backend->status = STATUS_SKIPPED;
        backend->reason = field(said.head, "unavailable");
        return NULL;
    }
    worker->word_bits = field_number(said.head, "word-bits", 64);
    worker->layouts = count_layouts(worker);
    if (backend)
        backend->capabilities = capabilities_named(field_words(said.head, "capabilities"));
    LIST_ADD(*all, NEW(described_worker, worker, backend, said.records));
    return NULL;
}

/* The baselines' worker comes first and other ABIs come late, since the first to offer a baseline
   is the one that runs it. */
static described_workers ask_workers(run *r) {
    described_workers all = {0};
    program *baselines = find_program(r, NULL, "baselines");
    const char *trouble = baselines ? ask_worker(&all, baselines, NULL) : "is not built";
    if (trouble)
        die("the baselines' worker in %s %s; run make first", r->build_folder, trouble);
    for (int other_abi = 0; other_abi <= 1; other_abi++)
        LIST_FOR_EACH (b, r->strategies) {
            if (!can_be_timed(b) || b->other_abi != other_abi)
                continue;
            program *worker = find_program(r, b, "worker");
            if (!worker)
                exclude_backend(r, b, STATUS_SKIPPED, "its worker is not built");
            else if ((trouble = ask_worker(&all, worker, b)))
                exclude_backend(r, b, STATUS_FAILED, format("its worker %s", trouble));
        }
    LIST_FOR_EACH (path, r->options.workers) {
        program *outside = LIST_ADD(
            r->programs, NEW(program, .name = file_name(path), .path = explicit_path(path)));
        if ((trouble = ask_worker(&all, outside, NULL)))
            die("the worker %s %s", path, trouble);
    }
    return all;
}

/* Keeps the cases in their workloads' order, and within one in the order given. */
static bench_case *add_case(case_list *to, const char *name, const record *said) {
    bench_case *added = NEW(
        bench_case, .name = name, .family = format("%.*s", (int)strcspn(name, "/"), name),
        .about = field_or(said, "about", ""), .unit = field_or(said, "unit", "unit"),
        .memory_unit = field(said, "memory-unit"), .expresses = field(said, "expresses"),
        .serves = field(said, "serves"), .needs = capabilities_named(field_words(said, "needs")),
        .series = field(said, "series"), .size = field_number(said, "size", 0),
        .order = field_number(said, "order", INFINITY), .is_default = field_is_set(said, "default"),
        .is_headline = field_is_set(said, "headline"), .is_sweep = field_is_set(said, "sweep"),
        .is_mark = field_is_set(said, "mark"), .warms_up = field_is_set(said, "warms-up"),
        .is_large = field_is_set(said, "large"), .reads_file = field_is_set(said, "reads-file"),
        .like_for_like = field(said, "like-for-like"), .least = field_number(said, "least", 0),
        .most = field_number(said, "most", 0), .large_from = field_number(said, "large-from", 0),
        .answers = read_record(""));
    LIST_ADD(*to, added);
    bench_case **at = &to->items[to->count - 1];
    for (; at > to->items && at[-1]->order > added->order; at--)
        at[0] = at[-1];
    return *at = added;
}

static void add_cases(run *r, const described_worker *from) {
    LIST_FOR_EACH (said, from->records) {
        const char *pattern = field(said, "pattern"), *name = field_or(said, "case", pattern);
        if (!name)
            continue;
        if (!strchr(name, '/'))
            die("%s has a case named %s, which is not WORKLOAD/CASE", from->worker->name, name);
        bench_case *c = pattern ? find_pattern(r, name) : find_case(r, name);
        if (!c)
            c = add_case(pattern ? &r->patterns : &r->cases, name, said);
        if (field_is_set(said, "knows-answer"))
            LIST_ADD(c->referees, from->worker);
    }
}

static strategy *baseline_of(run *r, const record *entry) {
    const char *name = field(entry, "strategy");
    strategy *s = find_strategy(r, name);
    if (s && !s->baseline)
        die("%s is the name of both a backend and a baseline; rename one", name);
    if (!s)
        s = LIST_ADD(r->strategies, NEW(strategy, .name = name, .baseline = true,
                                        .about = field_or(entry, "about", "")));
    s->role = field_or(entry, "role", s->role);
    s->limits = field_or(entry, "limits", s->limits);
    const char *colour = field(entry, "colour");
    if (colour && (strlen(colour) != 6 || colour[strspn(colour, "0123456789abcdefABCDEF")]))
        die("%s has the colour %s, which is not six hexadecimal digits", name, colour);
    if (colour)
        s->style = WORDS(colour);
    s->capabilities |= capabilities_named(field_words(entry, "offers"));
    /* A rival that switches must not look safer than the backends that are probed. */
    if (s->capabilities || same(s->role, ROLE_COROUTINES))
        s->safety = "not probed";
    return s;
}

static status status_of(const record *entry, const program *worker) {
    const char *said = field_or(entry, "status", "ok");
    for (status s = STATUS_OK; s < STATUS_FAILED; s++)
        if (same(said, status_name(s)))
            return s;
    die("%s gives %s the status %s, which is not ok, n/a or skipped", worker->name,
        field(entry, "entry"), said);
}

static strategy *entrant(run *r, const described_worker *from, const record *entry) {
    strategy *s = field(entry, "strategy") ? baseline_of(r, entry) : from->backend;
    if (!s)
        die("%s enters %s without naming a strategy", from->worker->name, field(entry, "entry"));
    return s;
}

static void add_cell(bench_case *c, strategy *s, program *worker, const record *entry) {
    const cell *earlier = find_cell(c, s->name);
    if (earlier && (earlier->worker == worker || !worker->built))
        die("%s enters %s twice, the second time in %s", s->name, c->name, worker->name);
    status said = status_of(entry, worker);
    if (!earlier)
        LIST_ADD(c->cells,
                 NEW(cell, c, s, worker, said,
                     said == STATUS_OK ? NULL : field_or(entry, "reason", "no reason given"),
                     .bytes = -1));
}

/* An entry for a pattern covers each of its sizes that the strategy has not entered by name. */
static void add_cells(run *r, const described_worker *from) {
    LIST_FOR_EACH (entry, from->records) {
        const char *name = field(entry, "entry");
        if (find_case(r, name))
            add_cell(find_case(r, name), entrant(r, from, entry), from->worker, entry);
        else if (name && !find_pattern(r, name) && !pattern_allowing(r, name))
            LIST_ADD(r->warnings,
                     format("%s enters %s, which is not a case here.", from->worker->name, name));
    }
    LIST_FOR_EACH (entry, from->records) {
        const bench_case *pattern = find_pattern(r, field(entry, "entry"));
        case_list sizes = pattern ? cases_like(r, pattern) : (case_list){0};
        LIST_FOR_EACH (c, sizes)
            if (!find_cell(c, entrant(r, from, entry)->name))
                add_cell(c, entrant(r, from, entry), from->worker, entry);
    }
}

void exclude_backend(run *r, strategy *backend, status why, const char *reason) {
    backend->status = why;
    backend->reason = reason;
    LIST_FOR_EACH (c, r->cases) {
        cell *own = find_cell(c, backend->name);
        if (!own)
            own = LIST_ADD(c->cells, NEW(cell, c, backend, .bytes = -1));
        if (own->status == STATUS_OK) {
            own->status = why;
            own->reason = reason;
        }
    }
}

/* A workload that marks none of its cases as the usual ones means all of them. */
static void default_unmarked_workloads(run *r) {
    words marked = {0};
    LIST_FOR_EACH (c, r->cases)
        if (c->is_default)
            LIST_ADD(marked, c->family);
    LIST_FOR_EACH (c, r->cases)
        c->is_default |= !contains(marked, c->family);
}

void find_cases(run *r) {
    described_workers all = ask_workers(r);
    /* A worker from outside may enter a case, but has no say in what the case or its answer is. */
    LIST_FOR_EACH (one, all)
        if (one->worker->built)
            add_cases(r, one);
    add_sized_cases(r);
    LIST_FOR_EACH (one, all)
        add_cells(r, one);
    LIST_FOR_EACH (b, r->strategies)
        if (b->status != STATUS_OK)
            exclude_backend(r, b, b->status, b->reason);
    default_unmarked_workloads(r);
}
