#include "listing.h"
#include "manifest.h"
#include "report/compose.h"
#include "report/terminal.h"

static void list_backends(run *r) {
    table *t =
        NEW(table, .title = "Backends and baselines", .columns = WORDS("name", "what it is"));
    LIST_FOR_EACH (b, r->strategies) {
        table_add_row(t, WORDS(b->name, b->about));
        if (b->status != STATUS_OK)
            LIST_ADD(t->notes, format("%s, %s: %s.", b->name, status_name(b->status), b->reason));
        else if (b->emulator)
            LIST_ADD(t->notes,
                     format("%s is tested under emulation here, and never timed.", b->name));
    }
    table_print(t, stdout);
}

static void list_patterns(const run *r, const char *family) {
    words each = {0};
    LIST_FOR_EACH (pattern, r->patterns)
        if (same(pattern->family, family))
            LIST_ADD(each, format("%s (%.0f to %.0f)", name_in_family(pattern), pattern->least,
                                  pattern->most));
    if (each.count)
        print_folded("            any size: ", join(each, ", "), stdout);
}

static void list_workloads(run *r) {
    puts("\nWorkloads (cases in brackets are timed with FULL=1, or by name. For any size, put a\n"
         "number in place of N)");
    words all = families(r);
    LIST_FOR_EACH (family, all) {
        case_list cases = cases_of(r, family);
        words names = {0};
        LIST_FOR_EACH (c, cases)
            LIST_ADD(names, format(c->is_default ? "%s" : "[%s]", name_in_family(c)));
        table reasons = {0};
        explain_cells(&reasons, cases);
        putchar('\n');
        print_folded(format("%-11s ", family), cases.items[0]->about, stdout);
        print_folded("            cases: ", join(names, " "), stdout);
        list_patterns(r, family);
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
    words left_out = sources_left_out(r);
    LIST_ADD_ALL(left_out, r->warnings);
    LIST_FOR_EACH (sentence, left_out)
        print_folded("Left out: ", sentence, stdout);
}
