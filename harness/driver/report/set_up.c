#include "compose.h"

static void add_strategy_table(run *r) {
    table *t = add_table(r, "set-up", "strategies", "The strategies");
    t->columns = split("name,what it is", ',');
    t->long_form = r->options.quick;
    LIST_FOR_EACH (b, r->backends) {
        bool entered = !b->baseline;
        LIST_FOR_EACH (c, r->cases)
            entered = entered || find_cell(c, b->name);
        if (entered)
            LIST_ADD(*table_add_row(t, b->name), b->about);
    }
}

static void list_left_out(run *r) {
    LIST_FOR_EACH (b, r->backends) {
        if (b->status == STATUS_SKIPPED)
            LIST_ADD(r->left_out, format("%s: %s.", b->name, b->reason));
        else if (b->status == STATUS_FAILED)
            LIST_ADD(r->warnings, format("%s failed, and was not timed: %s.", b->name, b->reason));
        else if (b->emulator && r->cases.count)
            LIST_ADD(r->left_out,
                     format("%s: it runs here only under emulation, so it is not timed.", b->name));
    }
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells)
            if (one->status == STATUS_FAILED && one->backend->status == STATUS_OK)
                LIST_ADD(r->warnings,
                         format("%s failed on %s: %s.", one->backend->name, c->name, one->reason));
}

void compose_set_up(run *r) {
    add_strategy_table(r);
    table *t = add_table(r, "set-up", "machine", "The machine");
    t->columns = split("what,value", ',');
    t->long_form = true;
    LIST_FOR_EACH (f, r->machine)
        LIST_ADD(*table_add_row(t, f->key), f->value);
    list_left_out(r);
}
