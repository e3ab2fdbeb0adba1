#include "compose.h"
#include "util/remarks.h"

typedef struct {
    unsigned capabilities; /* that a backend must have to be picked */
    bool by_memory;        /* and not by time */
} criterion;

static bool qualifies(const cell *one, criterion wanted) {
    const strategy *s = one->strategy;
    return one->status == STATUS_OK && !s->baseline && !s->other_abi &&
           (s->capabilities & wanted.capabilities) == wanted.capabilities;
}

static double cost(const cell *one, criterion wanted) {
    return wanted.by_memory ? one->bytes : one->ns.median;
}

static const cell *best(const run *r, const bench_case *c, criterion wanted) {
    const cell *winner = NULL;
    LIST_FOR_EACH (one, c->cells)
        if (qualifies(one, wanted) && (!winner || cost(one, wanted) < cost(winner, wanted)))
            winner = one;
    /* A tie is no reason to leave the backend that everything else is measured against. */
    const cell *usual = timed_cell(c, r->against);
    bool ties = winner && usual && qualifies(usual, wanted) && !wanted.by_memory &&
                judge_ratio(cell_ratio(usual, winner)) != RATIO_DIFFERS;
    return ties ? usual : winner;
}

static const char *risks_of(const run *r, const strategy *b) {
    if (!r->findings.count)
        return "not probed in this run";
    return b->risks.count ? format("fails %s", join(b->risks, ", ")) : "fails no probe that ran";
}

static void recommend(run *r, const char *need, const bench_case *c, criterion wanted) {
    const cell *winner = c ? best(r, c, wanted) : NULL;
    if (!winner)
        return;
    const char *why = wanted.by_memory
                          ? format("%s each on %s", figure_in_bytes(winner->bytes), c->name)
                          : format("%s ns on %s", figure(winner->ns.median), c->name);
    LIST_ADD(r->advice,
             NEW(advice, need, winner->strategy->name, why, risks_of(r, winner->strategy)));
}

void compose_advice(run *r) {
    const bench_case *most_alive = NULL;
    LIST_FOR_EACH (c, r->cases) {
        if (c->serves)
            recommend(r, c->serves, c, (criterion){0});
        if (counts_live_units(c) && (!most_alive || c->size > most_alive->size))
            most_alive = c;
    }
    recommend(r, "the least memory", most_alive, (criterion){.by_memory = true});
    recommend(r, "the least memory, in plain C", most_alive, (criterion){CORO_STACK, true});
    recommend(r, "a real thread each", ladder_case(r), (criterion){CORO_KERNEL_THREAD, false});
    if (!r->advice.count)
        return;
    table *t = add_table(r, "summary", "advice", "Which to pick, from this run");
    t->columns = WORDS("for", "pick", "because", "risks");
    t->strategy_column = "pick";
    t->leading = true;
    t->long_form = r->options.quick;
    LIST_FOR_EACH (a, r->advice)
        table_add_row(t, WORDS(a->need, a->backend, a->why, a->risks));
}

static const char *ability(const cell *one) {
    if (!one)
        return "";
    return one->status == STATUS_OK   ? "yes"
           : one->status == STATUS_NA ? "no"
                                      : status_name(one->status);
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
    t->long_form = r->options.quick;
    remarks alike = {0};
    strategy_list order = ranked(r, cases);
    LIST_FOR_EACH (s, order) {
        words answers = WORDS(s->baseline ? "baseline" : "backend");
        LIST_FOR_EACH (c, cases)
            LIST_ADD(answers, ability(find_cell(c, s->name)));
        if (!s->baseline || same(s->role, ROLE_CALL))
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
