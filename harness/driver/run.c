#include "run.h"

const char *status_name(status s) {
    return (const char *[]){"ok", "n/a", "skipped", "failed"}[s];
}

unsigned capabilities_named(words names) {
    unsigned capabilities = 0;
#define ADD_BIT(bit, name, lack) capabilities |= contains(names, name) ? (bit) : 0;
    CORO_EACH_CAPABILITY(ADD_BIT)
    return capabilities;
}

words capability_names(unsigned capabilities) {
    words names = {0};
#define ADD_NAME(bit, name, lack)                                                                  \
    if (capabilities & (bit))                                                                      \
        LIST_ADD(names, name);
    CORO_EACH_CAPABILITY(ADD_NAME)
    return names;
}

words lacks_of(unsigned capabilities) {
    words lacks = {0};
#define ADD_LACK(bit, name, lack)                                                                  \
    if (capabilities & (bit))                                                                      \
        LIST_ADD(lacks, lack);
    CORO_EACH_CAPABILITY(ADD_LACK)
    return lacks;
}

bool has_own_thread_locals(const strategy *s) {
    return s->baseline ? is_kernel_thread(s) : !(s->capabilities & CORO_SAME_THREAD);
}

bool is_kernel_thread(const strategy *s) {
    return s->capabilities & CORO_KERNEL_THREAD;
}

bool can_be_timed(const strategy *s) {
    return !s->baseline && !s->emulator && s->status == STATUS_OK;
}

strategy *find_strategy(const run *r, const char *name) {
    LIST_FOR_EACH (b, r->strategies)
        if (same(b->name, name))
            return b;
    return NULL;
}

program *find_program(const run *r, const strategy *backend, const char *kind) {
    LIST_FOR_EACH (p, r->programs)
        if (same(field(p->built, "kind"), kind) && (!backend || same(p->backend, backend->name)))
            return p;
    return NULL;
}

bool counts_live_units(const bench_case *c) {
    return c->series && c->memory_unit && c->size == c->memory_for;
}

bench_case *find_case(const run *r, const char *name) {
    LIST_FOR_EACH (c, r->cases)
        if (same(c->name, name))
            return c;
    return NULL;
}

cell *timed_cell(const bench_case *c, const strategy *b) {
    cell *found = b ? find_cell(c, b->name) : NULL;
    return found && found->status == STATUS_OK && found->rounds ? found : NULL;
}

cell *find_cell(const bench_case *c, const char *strategy_name) {
    if (!c)
        return NULL;
    LIST_FOR_EACH (candidate, c->cells)
        if (same(candidate->strategy->name, strategy_name))
            return candidate;
    return NULL;
}

estimate cell_ratio(const cell *above, const cell *below) {
    size_t rounds = above->rounds < below->rounds ? above->rounds : below->rounds;
    unsigned ours = above->worker->layouts, theirs = below->worker->layouts;
    return estimate_cyclic_ratio(above->samples, below->samples, rounds,
                                 ours && (ours < theirs || !theirs) ? ours : theirs);
}

table *add_table(run *r, const char *section, const char *id, const char *title) {
    return LIST_ADD(r->tables, NEW(table, .id = id, .section = section, .title = title));
}
