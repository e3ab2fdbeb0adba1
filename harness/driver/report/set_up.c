#include "compose.h"
#include "discover/manifest.h"

static void add_strategy_table(run *r) {
    table *t = add_table(r, "set-up", "strategies", "The strategies");
    t->columns = WORDS("name", "what it is");
    t->strategy_column = "name";
    LIST_FOR_EACH (b, r->strategies) {
        bool entered = !b->baseline;
        LIST_FOR_EACH (c, r->cases)
            entered = entered || find_cell(c, b->name);
        if (entered)
            table_add_row(t, WORDS(b->name, b->about));
    }
}

/* Why a rival with coroutines of its own was timed nowhere, if this machine is the cause. */
static const char *why_rival_is_absent(const run *r, const strategy *s) {
    const char *reason = NULL;
    LIST_FOR_EACH (c, r->cases) {
        const cell *one = find_cell(c, s->name);
        if (one && one->status == STATUS_SKIPPED)
            reason = reason ? reason : one->reason;
        else if (one && one->status != STATUS_NA)
            return NULL;
    }
    return s->baseline && same(s->role, ROLE_COROUTINES) ? reason : NULL;
}

static void warn_of_wrappers(run *r) {
    words called = {0};
    LIST_FOR_EACH (p, r->programs)
        if (p->has_run && field(p->built, "wrapper_is_a_call"))
            add_once(&called, p->backend);
    if (called.count && r->cases.count)
        LIST_ADD(r->warnings,
                 format("Without link-time optimisation, each switch of %s was timed behind a call "
                        "to its wrapper, which can make a fast library read several times too "
                        "slow. It takes -O1 or more, no -fno-lto, and gcc 9 or later, or clang "
                        "with its linker plugin (package llvm) or LDFLAGS=-fuse-ld=lld.",
                        join_in_prose(called)));
}

static void list_left_out(run *r) {
    warn_of_wrappers(r);
    LIST_ADD_ALL(r->left_out, sources_left_out(r));
    LIST_FOR_EACH (b, r->strategies) {
        const char *absence = b->status == STATUS_SKIPPED ? b->reason : why_rival_is_absent(r, b);
        if (absence)
            LIST_ADD(r->left_out, format("%s: %s.", b->name, absence));
        else if (b->status == STATUS_FAILED)
            LIST_ADD(r->warnings, format("%s failed, and was not timed: %s.", b->name, b->reason));
        else if (b->emulator && r->cases.count)
            LIST_ADD(r->left_out,
                     format("%s: it runs here only under emulation, so it is not timed.", b->name));
    }
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells)
            if (one->status == STATUS_FAILED && one->strategy->status == STATUS_OK)
                LIST_ADD(r->warnings,
                         format("%s failed on %s: %s.", one->strategy->name, c->name, one->reason));
}

const char *set_up_in_a_line(const run *r) {
    const record *m = &r->machine;
    return format("%s; %s; %s; %s %s", field(m, "cpu"), field(m, "kernel"), field(m, "libc"),
                  field_or(m, "compiler", "unknown"), field_or(m, "cflags", ""));
}

void compose_set_up(run *r) {
    compose_builds(r);
    add_strategy_table(r);
    table *t = add_table(r, "set-up", "machine", "The machine");
    t->columns = WORDS("what", "value");
    t->long_form = true;
    for (size_t i = 0; i < r->machine.keys.count; i++)
        table_add_row(t, WORDS(r->machine.keys.items[i], r->machine.values.items[i]));
    list_left_out(r);
}
