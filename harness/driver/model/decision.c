/* Whether to move, and what each move would gain or lose. One rule judges every strategy. */
#include "model.h"

#include <math.h>

#define WORTH_SAVING_BYTES (100.0 * (1 << 20))
/* Tails are noisy, so only a large and clear change in one counts against a move. */
#define MUCH_LONGER 2.0

static const char *const kind_titles[KINDS] = {
    [KIND_STACKS] = "Coroutines with stacks",
    [KIND_STACKLESS] = "Coroutines without stacks",
    [KIND_THREADS] = "A thread for each task",
    [KIND_CEILING] = "The ceiling, for code that never waits in mid-task"};

static double worthwhile(const run *r) {
    return 1 + r->options.threshold / 100;
}

static double memory_of(const run *r, const cell *one) {
    return one->bytes * r->model->load.tasks;
}

static estimate tail_ratio(const run *r, const cell *one) {
    return estimate_ratio(one->waits->samples[P99], r->model->current->waits->samples[P99],
                          one->rounds);
}

static bool has_bad_tail(const run *r, const cell *one) {
    return !one->waits->keeps_up || tail_ratio(r, one).low > MUCH_LONGER;
}

static bool gains_turns(const run *r, const cell *one) {
    return gain_of(r, one).low > worthwhile(r);
}

static bool saves_memory(const run *r, const cell *one) {
    double now = memory_of(r, r->model->current), then = memory_of(r, one);
    return one->bytes >= 0 && then <= now / 2 && now - then >= WORTH_SAVING_BYTES &&
           gain_of(r, one).median >= 1 / worthwhile(r);
}

static cell_list of_kind(cell_list all, kind wanted) {
    cell_list found = {0};
    LIST_FOR_EACH (one, all)
        if (kind_of(one->strategy) == wanted)
            LIST_ADD(found, one);
    return found;
}

typedef bool reason(const run *r, const cell *one);

static bool is_level(const cell *one, const cell *leader) {
    estimate ratio = cell_ratio(one, leader);
    return judge_ratio(ratio) != RATIO_DIFFERS || ratio.median <= 1 + CLOSE_PERCENT / 100.0;
}

/* The fastest for which the reason holds. For turns, all that are level with it come too, so that
   noise does not decide between them. */
static cell_list picks_among(const run *r, cell_list candidates, reason *holds) {
    const cell *leader = NULL;
    LIST_FOR_EACH (one, candidates)
        if (!leader && !has_bad_tail(r, one) && holds(r, one))
            leader = one;
    cell_list picks = {0};
    LIST_FOR_EACH (one, candidates)
        if (leader && !has_bad_tail(r, one) &&
            (holds == gains_turns ? is_level(one, leader) && gain_of(r, one).low > 1
                                  : holds(r, one)))
            LIST_ADD(picks, one);
    return picks;
}

/* A move within the user's own kind that gives nearly as much as this rewrite, or NULL. */
static const cell *easier_than(const run *r, cell_list all, const cell *rewrite) {
    cell_list own = of_kind(all, kind_of(r->against));
    LIST_FOR_EACH (one, own)
        if (kind_of(rewrite->strategy) != kind_of(r->against) && !has_bad_tail(r, one) &&
            gain_of(r, one).median > 1 && cell_ratio(one, rewrite).low <= worthwhile(r))
            return one;
    return NULL;
}

/* A move within the user's own kind comes first, since the others mean rewriting. */
static cell_list choose(const run *r, cell_list all, reason *holds) {
    cell_list picks = picks_among(r, of_kind(all, kind_of(r->against)), holds);
    for (kind each = 0; each < KIND_CEILING && !picks.count; each++) {
        picks = picks_among(r, of_kind(all, each), holds);
        if (picks.count && holds == gains_turns && easier_than(r, all, picks.items[0]))
            picks = (cell_list){0};
    }
    return picks;
}

const char *any_of(words names) {
    if (names.count < 2)
        return join(names, "");
    return format("%s or %s", join((words){names.items, names.count - 1}, ", "),
                  names.items[names.count - 1]);
}

static const char *span_text(const char *low, const char *high) {
    return same(low, high) ? low : format("%s to %s", low, high);
}

static const char *reason_to_move(const run *r, cell_list picks, bool for_turns) {
    double least = INFINITY, most = 0;
    LIST_FOR_EACH (one, picks) {
        double value = for_turns ? gain_of(r, one).median : memory_of(r, one);
        least = fmin(least, value);
        most = fmax(most, value);
    }
    if (for_turns)
        return format("%s more turns a second",
                      span_text(percent_text(least) + 1, percent_text(most) + 1));
    return format("%s of memory in place of %s", span_text(size_text(least), size_text(most)),
                  size_text(memory_of(r, r->model->current)));
}

static const char *cost_of_moving(const run *r, const cell *to) {
    kind from = kind_of(r->against), into = kind_of(to->strategy);
    const char *waits =
        from != into && (from == KIND_STACKLESS || into == KIND_STACKLESS)
            ? " That means rewriting every function that waits, and each of its callers."
            : "";
    const char *scheduler =
        from == KIND_THREADS   ? " It needs a scheduler, and no task may make a call that blocks."
        : into == KIND_THREADS ? " All that tasks share must then be locked."
        : from == KIND_CEILING ? " It needs a scheduler that can suspend a task."
                               : "";
    return format("%s%s", waits, scheduler);
}

static const char *verdict_to_move(const run *r, cell_list picks, bool for_turns) {
    words names = {0};
    LIST_FOR_EACH (one, picks)
        LIST_ADD(names, one->strategy->name);
    return format("Verdict: move from %s to %s, for %s.%s%s", r->against->name, any_of(names),
                  reason_to_move(r, picks, for_turns),
                  names.count > 1 && for_turns
                      ? " Those are too close to rank, so choose by the hazards."
                      : "",
                  cost_of_moving(r, picks.items[0]));
}

static const char *verdict_to_stay(const run *r, cell_list all) {
    words unclear = {0}, at_a_price = {0}, rewrites = {0};
    LIST_FOR_EACH (one, all) {
        if (gains_turns(r, one) && !has_bad_tail(r, one) && easier_than(r, all, one))
            LIST_ADD(rewrites, one->strategy->name);
        else if (gains_turns(r, one) || saves_memory(r, one))
            LIST_ADD(at_a_price, one->strategy->name);
        else if (gain_of(r, one).median > worthwhile(r))
            LIST_ADD(unclear, one->strategy->name);
    }
    const char *why =
        rewrites.count
            ? format("The gain with %s needs a rewrite, and is not clearly %g%% more than a move "
                     "without one gives.",
                     join_in_prose(rewrites), r->options.threshold)
        : at_a_price.count
            ? format("The gain with %s comes with far longer waits.", join_in_prose(at_a_price))
            : format("No move clearly gains over %g%% in turns a second, or saves much memory at "
                     "this speed.",
                     r->options.threshold);
    return format("Verdict: stay with %s. %s%s", r->against->name, why,
                  unclear.count ? format(" The gain with %s may be more, but that is unclear: run "
                                         "again on a quieter machine%s.",
                                         join_in_prose(unclear),
                                         r->options.full ? "" : ", or with FULL=1 (--full)")
                                : "");
}

static const char *waits_text(const run *r, const cell *one) {
    const waits *now = r->model->current->waits;
    if (!one->waits->keeps_up)
        return "cannot keep up with the rate";
    const char *tail = format("has a p99 wait of %s ns", figure(one->waits->ns[P99].median));
    if (!now->keeps_up)
        return tail;
    return judge_ratio(tail_ratio(r, one)) == RATIO_DIFFERS
               ? format("%s (now %s)", tail, figure(now->ns[P99].median))
               : "makes no clear change in the p99 wait";
}

static const char *memory_text(const run *r, const cell *one) {
    const cell *now = r->model->current;
    if (one->bytes < 0 || now->bytes < 0)
        return "";
    return format(", and takes %s (now %s)", size_text(memory_of(r, one)),
                  size_text(memory_of(r, now)));
}

static void weigh_kind(run *r, cell_list all, kind each) {
    cell_list members = of_kind(all, each);
    words gains = {0}, absent = {0};
    LIST_FOR_EACH (one, members)
        LIST_ADD(gains, format("%s %s", one->strategy->name, gain_text(gain_of(r, one))));
    if (members.count) {
        const cell *best = members.items[0];
        LIST_ADD(r->headline,
                 format("%s, in turns a second: %s. %s %s%s.", kind_titles[each], join(gains, ", "),
                        members.count > 1 ? best->strategy->name : "It", waits_text(r, best),
                        memory_text(r, best)));
        return;
    }
    LIST_FOR_EACH (one, r->model->of->cells)
        if (one->strategy->baseline && kind_of(one->strategy) == each && one->status != STATUS_OK)
            LIST_ADD(absent, format("%s, %s: %s", one->strategy->name, status_name(one->status),
                                    one->reason));
    if (absent.count)
        LIST_ADD(r->headline, format("%s: no figures. %s.", kind_titles[each], join(absent, "; ")));
}

void compose_decision(run *r) {
    cell_list all = moves(r), candidates = {0};
    LIST_FOR_EACH (one, all)
        if (kind_of(one->strategy) != KIND_CEILING)
            LIST_ADD(candidates, one);
    cell_list picks = choose(r, candidates, gains_turns);
    bool for_turns = picks.count;
    if (!for_turns)
        picks = choose(r, candidates, saves_memory);
    r->model->picks = picks;
    LIST_ADD(r->headline,
             picks.count ? verdict_to_move(r, picks, for_turns) : verdict_to_stay(r, candidates));
    for (kind each = 0; each < KINDS; each++)
        weigh_kind(r, all, each);
}
