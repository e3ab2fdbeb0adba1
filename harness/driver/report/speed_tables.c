#include "compose.h"

#include <string.h>

static const char *case_part(const bench_case *c) {
    return c->name + strlen(c->family) + 1;
}

static const char *memory_text(const cell *one) {
    return one && one->status == STATUS_OK && one->bytes >= 0 ? figure_in_bytes(one->bytes) : "";
}

static void add_workload_table(run *r, const bench_case *first) {
    case_list cases = {0};
    LIST_FOR_EACH (c, r->cases)
        if (same(c->family, first->family))
            LIST_ADD(cases, c);
    table *t = add_table(r, "speed", first->family,
                         format("%s, in ns per %s: %s", first->family, first->unit, first->about));
    LIST_ADD(t->columns, "strategy");
    LIST_FOR_EACH (c, cases) {
        LIST_ADD(t->columns, same(c->unit, first->unit)
                                 ? case_part(c)
                                 : format("%s (per %s)", case_part(c), c->unit));
        LIST_ADD(t->columns, "ratio");
        if (c->memory_unit)
            LIST_ADD(t->columns, "memory");
    }
    backend_list order = ranked(r, cases);
    LIST_FOR_EACH (b, order) {
        words *row = table_add_row(t, b->name);
        LIST_FOR_EACH (c, cases) {
            const cell *one = find_cell(c, b->name);
            LIST_ADD(*row, time_text(one));
            LIST_ADD(*row, ratio_text(r, c, one));
            if (c->memory_unit)
                LIST_ADD(*row, memory_text(one));
        }
    }
    if (first->memory_unit)
        LIST_ADD(t->notes,
                 format("Memory is the peak per %s, with page tables.", first->memory_unit));
    explain_cells(t, cases, true);
}

static void add_interval_table(run *r) {
    table *t = add_table(r, "set-up", "cells", "Every time, with its 95% interval");
    t->long_form = true;
    t->columns =
        split("workload,strategy,ns,interval,ratio,interval,CPU ns,context switches,rounds", ',');
    LIST_FOR_EACH (c, r->cases) {
        const cell *unit = timed_cell(c, r->against);
        LIST_FOR_EACH (one, c->cells) {
            if (one->status != STATUS_OK)
                continue;
            words *row = table_add_row(t, c->name);
            LIST_ADD(*row, one->backend->name);
            LIST_ADD(*row, time_text(one));
            LIST_ADD(*row, interval_text(one->ns));
            LIST_ADD(*row, ratio_text(r, c, one));
            LIST_ADD(*row, unit && unit != one ? interval_text(cell_ratio(one, unit)) : "");
            LIST_ADD(*row, figure(one->cpu_ns));
            LIST_ADD(*row, format("%.2f", one->context_switches));
            LIST_ADD(*row, format("%zu", one->rounds));
        }
    }
}

void compose_speed(run *r) {
    words done = {0};
    /* A quick run's one table says it all. */
    bool beyond_the_summary = !r->options.quick || r->options.workloads.count;
    LIST_FOR_EACH (first, r->cases) {
        if (!beyond_the_summary || contains(done, first->family))
            continue;
        LIST_ADD(done, first->family);
        add_workload_table(r, first);
    }
    add_interval_table(r);
}
