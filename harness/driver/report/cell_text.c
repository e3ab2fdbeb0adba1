/* How cells read in any table. */
#include "compose.h"
#include "util/remarks.h"

#include <math.h>
#include <string.h>

void add_time(table *t, const cell *one) {
    static const verdict shown_as[] = {[STATUS_NA] = VERDICT_NA,
                                       [STATUS_SKIPPED] = VERDICT_SKIPPED,
                                       [STATUS_FAILED] = VERDICT_FAIL};
    if (one && one->status != STATUS_OK)
        table_add_verdict(t, status_name(one->status), shown_as[one->status]);
    else
        table_add(t, one ? figure(one->ns.median) : "");
}

void explain_ratio(table *t, const cell *above, const cell *below) {
    const double noticeable = 0.03;
    estimate ratio = cell_ratio(above, below);
    if (judge_ratio(ratio) == RATIO_DIFFERS &&
        fabs(above->ns.median / below->ns.median / ratio.median - 1) > noticeable)
        add_once(&t->notes, "Strategies are compared round by round, which cancels drift. So "
                            "dividing two medians can give another figure.");
}

void add_ratio(const run *r, table *t, const cell *one) {
    const cell *unit = one && one->status == STATUS_OK ? timed_cell(one->of, r->against) : NULL;
    estimate ratio = unit ? cell_ratio(one, unit) : (estimate){0};
    comparison found = judge_ratio(ratio);
    table_add(t, !unit                    ? ""
                 : one == unit            ? "1x"
                 : found == RATIO_TIE     ? "tie"
                 : found == RATIO_UNCLEAR ? "unclear"
                                          : format("%sx", figure(ratio.median)));
    const char *legend =
        format("tie: within %d%%. unclear: too noisy to say which is faster.", CLOSE_PERCENT);
    if (unit && one != unit && found != RATIO_DIFFERS)
        add_once(&t->notes, legend);
    if (unit)
        explain_ratio(t, one, unit);
}

const char *interval_text(estimate e) {
    return format("%s to %s", figure(e.low), figure(e.high));
}

case_list cases_of(const run *r, const char *family) {
    case_list cases = {0};
    LIST_FOR_EACH (c, r->cases)
        if (same(c->family, family))
            LIST_ADD(cases, c);
    return cases;
}

words families(const run *r) {
    words names = {0};
    LIST_FOR_EACH (c, r->cases)
        add_once(&names, c->family);
    return names;
}

const char *name_in_family(const bench_case *c) {
    return c->name + strlen(c->family) + 1;
}

static double time_on(const bench_case *c, const strategy *b) {
    const cell *one = timed_cell(c, b);
    return one ? one->ns.median : INFINITY;
}

strategy_list ranked(const run *r, case_list cases) {
    strategy_list order = {0};
    LIST_FOR_EACH (b, r->strategies) {
        bool entered = false;
        LIST_FOR_EACH (c, cases)
            entered = entered || find_cell(c, b->name);
        if (!entered || b->status == STATUS_SKIPPED)
            continue;
        LIST_ADD(order, b);
        strategy **at = &order.items[order.count - 1];
        for (; at > order.items && time_on(cases.items[0], at[-1]) > time_on(cases.items[0], b);
             at--)
            at[0] = at[-1];
        *at = b;
    }
    return order;
}

static const char *remark_on(const cell *one) {
    /* What holds for the whole strategy is said once, for the whole run. */
    if (one->status == STATUS_OK || one->strategy->status != STATUS_OK)
        return NULL;
    return format("%s: %s", status_name(one->status), one->reason);
}

/* One note for each remark, naming all the backends and cases that share it. */
void explain_cells(table *t, case_list cases) {
    remarks who = {0}, where = {0};
    LIST_FOR_EACH (c, cases) {
        if (c->note)
            LIST_ADD(t->notes, format("%s: %s.", c->name, c->note));
        LIST_FOR_EACH (one, c->cells) {
            const char *text = remark_on(one);
            if (text) {
                add_remark(&who, text, one->strategy->name);
                add_remark(&where, text, c->name);
            }
        }
    }
    for (size_t i = 0; i < who.count; i++) {
        words on = where.items[i]->names;
        LIST_ADD(t->notes, format("%s%s, %s.", join_in_prose(who.items[i]->names),
                                  on.count < cases.count ? format(" on %s", join_in_prose(on)) : "",
                                  who.items[i]->text));
    }
}
