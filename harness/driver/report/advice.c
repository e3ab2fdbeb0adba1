/* Which to pick. Every strategy that ran is ranked by cost alone, and is named with its limits. */
#include "compose.h"
#include "safety/safety.h"
#include "util/remarks.h"

typedef struct {
    unsigned capabilities; /* that a strategy must have to be picked */
    bool by_memory;        /* and not by time */
    bool own_identity;     /* a backend whose coroutines each have thread-locals of their own */
    const cell *unit;      /* the reference backend's, or NULL */
} criterion;

/* A plain call does the job of a case that needs a stack. It has no coroutine to which anything
   else could apply, such as a floating-point mode. */
static bool qualifies(const cell *one, criterion wanted) {
    const strategy *s = one->strategy;
    return one->status == STATUS_OK && (!wanted.by_memory || one->bytes >= 0) &&
           (s->capabilities & wanted.capabilities) == wanted.capabilities &&
           (!wanted.own_identity || has_own_thread_locals(s)) &&
           !(same(s->role, ROLE_CALL) && one->of->needs & ~(unsigned)CORO_STACK);
}

/* Two medians may be from different rounds, so a time goes by the round-by-round ratio. */
static double cost(const cell *one, criterion wanted) {
    return wanted.by_memory ? one->bytes
           : wanted.unit    ? wanted.unit->ns.median * cell_ratio(one, wanted.unit).median
                            : one->ns.median;
}

static cell_list cheapest_first(const bench_case *c, criterion wanted) {
    cell_list order = {0};
    LIST_FOR_EACH (one, c->cells) {
        if (!qualifies(one, wanted))
            continue;
        LIST_ADD(order, one);
        cell **at = &order.items[order.count - 1];
        for (; at > order.items && cost(at[-1], wanted) > cost(one, wanted); at--)
            at[0] = at[-1];
        *at = one;
    }
    return order;
}

static comparison compare(const cell *one, const cell *leader, criterion wanted) {
    if (!wanted.by_memory)
        return judge_ratio(cell_ratio(one, leader));
    double ratio = one->bytes == leader->bytes ? 1 : one->bytes / leader->bytes;
    return judge_ratio((estimate){ratio, ratio, ratio});
}

/* The capabilities that the backend has at least in part, whatever it claims. */
static unsigned seen_to_hold(const run *r, const strategy *b) {
    words held = {0};
    LIST_FOR_EACH (f, r->findings)
        if (f->backend == b && f->probe->capability && !is_shortcoming(f->probe, f->verdict) &&
            verdict_severity(f->verdict) == SEVERITY_SAFE)
            LIST_ADD(held, f->probe->capability);
    return capabilities_named(held);
}

static bool was_probed(const run *r, const strategy *s) {
    return r->findings.count && !s->baseline;
}

static const char *risks_of(const run *r, const strategy *s) {
    if (!was_probed(r, s))
        return "not probed in this run";
    return s->risks.count ? format("fails %s", join(s->risks, ", ")) : "fails no probe that ran";
}

/* With a strategy, only among the cases in which it was timed. */
static const bench_case *most_alive_case(const run *r, const strategy *s) {
    const bench_case *most = NULL;
    LIST_FOR_EACH (c, r->cases)
        if (counts_live_units(c) && (!s || timed_cell(c, s)) && (!most || c->size > most->size))
            most = c;
    return most;
}

/* It switches like a coroutine, so nobody would expect it to weigh as much as a thread. */
static bool hides_a_thread(const strategy *s) {
    return has_own_thread_locals(s) && !is_kernel_thread(s);
}

static const char *threads_memory(const run *r, const strategy *s) {
    const cell *crowd = timed_cell(most_alive_case(r, s), s);
    return format("each takes a thread's memory%s",
                  crowd && crowd->bytes >= 0 ? format(" (%s)", figure_in_bytes(crowd->bytes)) : "");
}

static const char *limits_of(const run *r, const strategy *s) {
    if (s->baseline)
        return format("%s%s", s->limits ? s->limits : "its limits are not stated",
                      s->safety ? format("; %s", s->safety) : "");
    unsigned has = s->capabilities | seen_to_hold(r, s);
    words limits = lacks_of(CORO_EVERYTHING & ~has);
    if (hides_a_thread(s))
        LIST_ADD(limits, threads_memory(r, s));
    if (s->other_abi)
        LIST_ADD(limits, "needs a program built for another ABI");
    LIST_ADD(limits, s->risks.count ? format("fails %zu safety probe%s", s->risks.count,
                                             s->risks.count > 1 ? "s" : "")
                                    : risks_of(r, s));
    return join(limits, "; ");
}

/* Goes down the ranking, each leader with all that it does not clearly beat, until it has named a
   backend that an ordinary program can use. */
static void recommend(run *r, const char *need, const bench_case *c, criterion wanted) {
    if (!c)
        return;
    advice *a =
        NEW(advice, .need = need, .unit = wanted.by_memory ? c->memory_unit : c->unit, .on = c);
    wanted.unit = timed_cell(c, r->against);
    cell_list left = cheapest_first(c, wanted);
    for (bool enough = false; left.count && !enough;) {
        const cell *leader = left.items[0];
        cell_list beaten = {0};
        LIST_FOR_EACH (one, left) {
            const strategy *s = one->strategy;
            comparison found = one == leader ? RATIO_DIFFERS : compare(one, leader, wanted);
            /* Noise must not lift one above a cheaper one that the leader has beaten. */
            if (one != leader &&
                (found == RATIO_DIFFERS || (found == RATIO_UNCLEAR && beaten.count))) {
                LIST_ADD(beaten, one);
                continue;
            }
            const char *text = wanted.by_memory ? figure_in_bytes(one->bytes)
                                                : format("%s ns", figure(cost(one, wanted)));
            LIST_ADD(a->picks, NEW(pick, one, text, limits_of(r, s), risks_of(r, s), found));
            enough |= !s->baseline && !s->other_abi;
        }
        left = beaten;
    }
    if (a->picks.count)
        LIST_ADD(r->advice, a);
}

/* "a 1.50 ns, then b 2.00 ns or c 2.01 ns (tie)" */
static const char *ranking_text(const advice *a, bool in_full) {
    const char *text = "";
    LIST_FOR_EACH (p, a->picks) {
        const char *link = p == a->picks.items[0]            ? ""
                           : p->with_leader == RATIO_DIFFERS ? ", then "
                                                             : " or ";
        const char *remark = p->with_leader == RATIO_DIFFERS ? ""
                             : p->with_leader == RATIO_TIE   ? " (tie)"
                             : in_full                       ? " (unclear which is faster)"
                                                             : " (unclear)";
        text = format("%s%s%s %s%s%s", text, link, p->cell->strategy->name, in_full ? "at " : "",
                      p->cost, remark);
    }
    return text;
}

words limits_of_picks(const run *r, size_t needs) {
    remarks limits = {0};
    for (size_t need = 0; need < needs; need++)
        LIST_FOR_EACH (p, r->advice.items[need]->picks)
            add_remark(&limits, p->limits, p->cell->strategy->name);
    words notes = {0};
    LIST_FOR_EACH (one, limits)
        LIST_ADD(notes, format("%s: %s.", join(one->names, ", "), one->text));
    return notes;
}

static void add_table_of_picks(run *r) {
    table *t =
        add_table(r, "summary", "advice", "Which to pick: the first whose limits you can accept");
    t->columns = WORDS("for", "cheapest first");
    t->leading = t->wraps = true;
    LIST_FOR_EACH (a, r->advice)
        table_add_row(t, WORDS(a->need, ranking_text(a, false)));
    t->notes = limits_of_picks(r, r->advice.count);
}

static void say_decision(run *r) {
    LIST_FOR_EACH (a, r->advice) {
        LIST_ADD(r->decision, format("For %s: %s. That is per %s, on %s.", a->need,
                                     ranking_text(a, true), a->unit, a->on->name));
        LIST_FOR_EACH (p, a->picks) {
            const strategy *s = p->cell->strategy;
            add_once(&r->picked, format("%s (%s): %s.", s->name, s->about, p->limits));
        }
    }
}

void compose_advice(run *r) {
    const bench_case *most_alive = most_alive_case(r, NULL);
    LIST_FOR_EACH (c, r->cases)
        if (c->serves)
            recommend(r, c->serves, c, (criterion){0});
    recommend(r, "the least memory", most_alive, (criterion){.by_memory = true});
    recommend(r, "the least memory, in plain C", most_alive,
              (criterion){.capabilities = CORO_STACK, .by_memory = true});
    recommend(r, "thread-locals of its own", ladder_case(r),
              (criterion){.capabilities = CORO_MIGRATES, .own_identity = true});
    recommend(r, "a real thread each", ladder_case(r),
              (criterion){.capabilities = CORO_KERNEL_THREAD});
    if (!r->advice.count)
        return;
    add_table_of_picks(r);
    say_decision(r);
}
