/* What each strategy can express. */
#include "compose.h"
#include "util/remarks.h"

static const char *ability(const cell *one) {
    if (!one)
        return "";
    return one->status == STATUS_OK   ? "yes"
           : one->status == STATUS_NA ? "no"
                                      : status_name(one->status);
}

static bool has_coroutines(const strategy *s) {
    return !s->baseline || same(s->role, ROLE_COROUTINES);
}

/* Strategies that fared alike in every row share a column. */
void compose_expressiveness(run *r) {
    case_list cases = {0};
    LIST_FOR_EACH (c, r->cases)
        if (c->expresses)
            LIST_ADD(cases, c);
    if (!cases.count)
        return;
    table *t = add_table(r, "summary", "expressiveness",
                         "What each strategy can express, from what ran and gave the right answer");
    remarks alike = {0};
    strategy_list order = ranked(r, cases);
    LIST_FOR_EACH (s, order) {
        words answers = WORDS(has_coroutines(s) ? "coroutines" : "calls");
        LIST_FOR_EACH (c, cases)
            LIST_ADD(answers, ability(find_cell(c, s->name)));
        if (has_coroutines(s) || same(s->role, ROLE_CALL))
            add_remark(&alike, join(answers, ","), s->name);
    }
    LIST_ADD(t->columns, "it can");
    LIST_FOR_EACH (group, alike) {
        size_t others = group->names.count - 1;
        const char *first = group->names.items[0];
        LIST_ADD(t->columns, others ? format("%s +%zu", first, others) : first);
        if (others)
            LIST_ADD(t->notes, format("Alike: %s.", join_in_prose(group->names)));
    }
    table_add_row(t, WORDS("yield, and leave the consumer in charge"));
    LIST_FOR_EACH (group, alike)
        table_add(t, has_coroutines(find_strategy(r, group->names.items[0])) ? "yes" : "no");
    LIST_FOR_EACH (c, cases) {
        table_add_row(t, WORDS(format("%s (%s)", c->expresses, c->name)));
        LIST_FOR_EACH (group, alike) {
            const cell *one = find_cell(c, group->names.items[0]);
            if (one && one->status != STATUS_OK && one->status != STATUS_NA)
                add_time(t, one); /* which is then its status */
            else
                table_add(t, ability(one));
        }
    }
    LIST_ADD(t->notes, "A blank was not tried. Each workload's table says why a strategy cannot.");
}
