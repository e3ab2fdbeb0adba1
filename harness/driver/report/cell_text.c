/* How cells read in any table. */
#include "compose.h"

#include <math.h>

const char *time_text(const cell *one) {
    return !one ? "" : one->status == STATUS_OK ? figure(one->ns.median) : status_name(one->status);
}

const char *ratio_text(const run *r, const bench_case *c, const cell *one) {
    const cell *unit = timed_cell(c, r->against);
    if (!one || one->status != STATUS_OK || !unit)
        return "";
    estimate ratio = cell_ratio(one, unit);
    return one == unit ? "1x" : is_tie(ratio) ? "tie" : format("%sx", figure(ratio.median));
}

const char *interval_text(estimate e) {
    return format("%s to %s", figure(e.low), figure(e.high));
}

static double time_on(const bench_case *c, const backend *b) {
    const cell *one = timed_cell(c, b);
    return one ? one->ns.median : INFINITY;
}

backend_list ranked(const run *r, case_list cases) {
    backend_list order = {0};
    LIST_FOR_EACH (b, r->backends) {
        bool entered = false;
        LIST_FOR_EACH (c, cases)
            entered = entered || find_cell(c, b->name);
        if (!entered || b->status == STATUS_SKIPPED)
            continue;
        LIST_ADD(order, b);
        backend **at = &order.items[order.count - 1];
        for (; at > order.items && time_on(cases.items[0], at[-1]) > time_on(cases.items[0], b);
             at--)
            at[0] = at[-1];
        *at = b;
    }
    return order;
}

static const char *remark(const cell *one, bool with_memory) {
    if (one->backend->status != STATUS_OK) /* said once, for the whole run */
        return NULL;
    return one->status == STATUS_OK ? (with_memory ? one->note : NULL)
                                    : format("%s: %s", status_name(one->status), one->reason);
}

/* One note for each remark, naming all the backends and cases that share it. */
void explain_cells(table *t, case_list cases, bool with_memory) {
    words said = {0};
    LIST_FOR_EACH (c, cases)
        if (c->note)
            LIST_ADD(t->notes, format("%s: %s.", c->name, c->note));
    LIST_FOR_EACH (c, cases)
        LIST_FOR_EACH (first, c->cells) {
            const char *text = remark(first, with_memory);
            if (!text || contains(said, text))
                continue;
            LIST_ADD(said, text);
            words who = {0}, where = {0};
            LIST_FOR_EACH (other, cases)
                LIST_FOR_EACH (one, other->cells) {
                    if (!same(remark(one, with_memory), text))
                        continue;
                    if (!contains(who, one->backend->name))
                        LIST_ADD(who, one->backend->name);
                    if (!contains(where, other->name))
                        LIST_ADD(where, other->name);
                }
            LIST_ADD(t->notes,
                     format("%s%s, %s.", join_in_prose(who),
                            where.count < cases.count ? format(" on %s", join_in_prose(where)) : "",
                            text));
        }
}
