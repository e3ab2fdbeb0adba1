#include "compose.h"
#include "contract.h"

/* A backend that an ordinary program could use, and that has these capabilities and lacks those. */
typedef struct {
    unsigned with, without;
    bool by_memory;
} wish;

static double cost(const cell *one, wish w) {
    return w.by_memory ? one->bytes : one->ns.median;
}

static const cell *best(const run *r, const bench_case *c, wish w) {
    const cell *winner = NULL;
    LIST_FOR_EACH (one, c->cells) {
        const backend *b = one->backend;
        if (one->status == STATUS_OK && !b->baseline && !b->other_abi &&
            (b->capabilities & (w.with | w.without)) == w.with &&
            (!winner || cost(one, w) < cost(winner, w)))
            winner = one;
    }
    /* A tie is no reason to leave the backend that everything else is measured against. */
    const cell *usual = timed_cell(c, r->against);
    bool ties = winner && usual && !w.by_memory && !w.without && is_tie(cell_ratio(usual, winner));
    return ties ? usual : winner;
}

static const char *risks_of(const run *r, const backend *b) {
    if (!r->findings.count)
        return "not probed in this run";
    return b->risks.count ? format("fails %s", join(b->risks, ", ")) : "only those that all share";
}

static void recommend(run *r, const char *need, const bench_case *c, wish w) {
    const cell *winner = c ? best(r, c, w) : NULL;
    if (!winner)
        return;
    const char *why = w.by_memory ? format("%s each on %s", figure_in_bytes(winner->bytes), c->name)
                                  : format("%s ns on %s", figure(winner->ns.median), c->name);
    LIST_ADD(r->advice,
             NEW(advice, need, winner->backend->name, why, risks_of(r, winner->backend)));
}

void compose_advice(run *r) {
    const bench_case *largest_crowd = NULL;
    LIST_FOR_EACH (c, r->cases) {
        if (c->serves)
            recommend(r, c->serves, c, (wish){0});
        if (c->series && c->memory_unit && (!largest_crowd || c->x > largest_crowd->x))
            largest_crowd = c;
    }
    recommend(r, "the least memory", largest_crowd, (wish){.by_memory = true});
    recommend(r, "the least memory, in plain C", largest_crowd, (wish){CORO_STACK, 0, true});
    recommend(r, "a real thread each", ladder_case(r), (wish){.without = CORO_SAME_THREAD});
    if (!r->advice.count)
        return;
    table *t = add_table(r, "summary", "advice", "Which to pick, from this run");
    t->columns = split("for,pick,because,risks", ',');
    t->long_form = r->options.quick;
    LIST_FOR_EACH (a, r->advice) {
        words *row = table_add_row(t, a->need);
        LIST_ADD(*row, a->backend);
        LIST_ADD(*row, a->why);
        LIST_ADD(*row, a->risks);
    }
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
    LIST_ADD(t->columns, "it can");
    LIST_FOR_EACH (c, cases)
        table_add_row(t, format("%s (%s)", c->expresses, c->name));

    words patterns = {0};
    LIST(words) members = {0};
    backend_list order = ranked(r, cases);
    LIST_FOR_EACH (b, order) {
        words answers = {0};
        LIST_FOR_EACH (c, cases)
            LIST_ADD(answers, ability(find_cell(c, b->name)));
        const char *pattern = format("%s %d", join(answers, ","), b->baseline);
        if (b->baseline && !same(b->name, "callback"))
            continue;
        size_t group = 0;
        while (group < patterns.count && !same(patterns.items[group], pattern))
            group++;
        if (group == patterns.count) {
            LIST_ADD(patterns, pattern);
            LIST_ADD(members, NEW(words, 0));
            for (size_t row = 0; row < cases.count; row++)
                LIST_ADD(*t->rows.items[row], answers.items[row]);
        }
        LIST_ADD(*members.items[group], b->name);
    }
    LIST_FOR_EACH (group, members) {
        const char *first = group->items[0];
        LIST_ADD(t->columns, group->count > 1 ? format("%s +%zu", first, group->count - 1) : first);
        if (group->count > 1)
            LIST_ADD(t->notes, format("Alike: %s.", join_in_prose(*group)));
    }
    LIST_ADD(t->notes, "A blank was not tried. Each workload's table says why a strategy cannot.");
}
