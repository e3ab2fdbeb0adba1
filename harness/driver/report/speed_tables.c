#include "compose.h"

static const char *memory_text(const cell *one) {
    return one && one->status == STATUS_OK && one->bytes >= 0 ? figure_in_bytes(one->bytes) : "";
}

static void add_workload_table(run *r, const char *family) {
    case_list cases = cases_of(r, family);
    const bench_case *first = cases.items[0];
    table *t = add_table(r, "speed", family,
                         format("%s, in ns per %s: %s", family, first->unit, first->about));
    t->family = family;
    t->strategy_column = LIST_ADD(t->columns, "strategy");
    LIST_FOR_EACH (c, cases) {
        LIST_ADD(t->columns, same(c->unit, first->unit)
                                 ? name_in_family(c)
                                 : format("%s (per %s)", name_in_family(c), c->unit));
        LIST_ADD(t->columns, "ratio");
        if (c->memory_unit)
            LIST_ADD(t->columns, "memory");
    }
    strategy_list order = ranked(r, cases);
    LIST_FOR_EACH (s, order) {
        table_add_row(t, WORDS(s->name));
        LIST_FOR_EACH (c, cases) {
            const cell *one = find_cell(c, s->name);
            add_time(t, one);
            add_ratio(r, t, one);
            if (c->memory_unit)
                table_add(t, memory_text(one));
        }
    }
    if (first->memory_unit)
        LIST_ADD(t->notes,
                 format("Memory is the peak per %s, with page tables.", first->memory_unit));
    explain_cells(t, cases);
}

static void add_interval_table(run *r) {
    table *t = add_table(r, "set-up", "cells", "Every time, with its 95% interval");
    t->long_form = true;
    t->columns = WORDS("workload", "strategy", "ns", "interval", "ratio", "interval", "CPU ns",
                       "context switches", "rounds");
    t->strategy_column = "strategy";
    LIST_FOR_EACH (c, r->cases) {
        const cell *unit = timed_cell(c, r->against);
        LIST_FOR_EACH (one, c->cells) {
            if (one->status != STATUS_OK)
                continue;
            table_add_row(t, WORDS(c->name, one->strategy->name, figure(one->ns.median),
                                   interval_text(one->ns)));
            add_ratio(r, t, one);
            table_add(t, unit && unit != one ? interval_text(cell_ratio(one, unit)) : "");
            table_add(t, figure(one->cpu_ns));
            table_add(t, format("%.2f", one->context_switches));
            table_add(t, format("%zu", one->summed_rounds));
        }
    }
}

void compose_speed(run *r) {
    /* A quick run's one table says it all. */
    words shown = !r->options.quick || r->options.workloads.count ? families(r) : (words){0};
    LIST_FOR_EACH (family, shown)
        add_workload_table(r, family);
    add_interval_table(r);
}
