#include "listing.h"
#include "../../worker/case_flags.h"
#include "report/compose.h"

#include <string.h>

static void list_backends(run *r) {
    table *t =
        NEW(table, .title = "Backends and baselines", .columns = split("name,what it is", ','));
    LIST_FOR_EACH (b, r->backends) {
        LIST_ADD(*table_add_row(t, b->name), b->about);
        if (b->status != STATUS_OK)
            LIST_ADD(t->notes, format("%s, %s: %s.", b->name, status_name(b->status), b->reason));
        else if (b->emulator)
            LIST_ADD(t->notes,
                     format("%s is tested under emulation here, and never timed.", b->name));
    }
    table_print(t, stdout);
}

static void list_workloads(run *r) {
    puts("\nWorkloads (cases in brackets are timed with FULL=1, or by name)");
    for (size_t next = 0; next < r->cases.count;) {
        const bench_case *first = r->cases.items[next];
        case_list cases = {0};
        words names = {0};
        for (; next < r->cases.count && same(r->cases.items[next]->family, first->family); next++) {
            const bench_case *c = LIST_ADD(cases, r->cases.items[next]);
            LIST_ADD(names,
                     format(c->flags & CASE_DEFAULT ? "%s" : "[%s]", strchr(c->name, '/') + 1));
        }
        table reasons = {0};
        explain_cells(&reasons, cases, false);
        putchar('\n');
        print_folded(format("%-11s ", first->family), first->about, stdout);
        print_folded("            cases: ", join(names, " "), stdout);
        LIST_FOR_EACH (note, reasons.notes)
            print_folded("            ", note, stdout);
    }
}

void print_listing(run *r) {
    list_backends(r);
    list_workloads(r);
    puts("\nProbes\n");
    LIST_FOR_EACH (p, r->probes)
        print_folded(format("%-16s ", p->name), p->property, stdout);
}
