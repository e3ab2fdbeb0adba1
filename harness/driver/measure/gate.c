#include "gate.h"
#include "discover/catalog.h"
#include "discover/manifest.h"
#include "measure.h"
#include "report/compose.h"

#include <math.h>

/* Among hundreds of 95% intervals some mislead, so a slowdown must show again, twice. */
enum { CONFIRMATIONS = 2, CONFIRMING_ROUNDS = 21 };
/* Memory comes in pages, and where the stack and heap start moves a total by a few. */
enum { MEMORY_JITTER = 32 << 10 };

void open_base(run *r) {
    run *base = r->base =
        NEW(run, .options = r->options, .build_folder = r->options.base, .is_base = true);
    base->options.workers = (words){0};
    find_backends(base);
    find_cases(base);
    LIST_FOR_EACH (b, base->strategies)
        if (!r->options.quick && can_be_timed(b) && !find_program(base, b, "prober"))
            die("%s has no probes for %s, so verdicts cannot be compared. Run `make BUILD=%s` on "
                "its source, or compare only times and memory with QUICK=1",
                base->build_folder, b->name, base->build_folder);
}

typedef struct {
    const run *run;
    table *changes;
    size_t compared, regressions;
} judgement;

static void add_change(judgement *j, bool regression, words cells) {
    j->regressions += regression;
    table_add_row(j->changes, WORDS(regression ? "WORSE" : "better"));
    LIST_FOR_EACH (text, cells)
        table_add(j->changes, text);
}

static double limit_of(const judgement *j) {
    return 1 + j->run->options.threshold / 100;
}

static void add_loss(judgement *j, const char *case_name, const cell *before, const cell *now) {
    add_change(j, true,
               WORDS(case_name, before->strategy->name,
                     format("no longer runs: %s", now ? now->reason : "it is gone")));
}

/* Enough to show a change of the size that was first seen, where time allows. */
static size_t rounds_to_confirm(const judgement *j, const cell *now, estimate ratio) {
    size_t wanted = rounds_to_resolve(ratio, now->rounds, ratio.median / limit_of(j) - 1);
    double affordable = spare_seconds(&j->run->options, now->of) / (2 * now->sample_seconds);
    return (size_t)fmax(CONFIRMING_ROUNDS, fmin((double)wanted, affordable));
}

static void judge_time(judgement *j, const bench_case *c, const cell *now, const cell *before) {
    cell *again = copy_of(now, sizeof *now), *again_before = copy_of(before, sizeof *before);
    cell_list pair = {0};
    LIST_ADD(pair, again);
    LIST_ADD(pair, again_before);
    estimate ratio = cell_ratio(now, before);
    bool faster = ratio.high < 1 / limit_of(j);
    if (!faster && ratio.median <= limit_of(j))
        return;
    size_t rounds = faster ? CONFIRMING_ROUNDS : rounds_to_confirm(j, now, ratio);
    for (int i = 0; i < CONFIRMATIONS; i++) {
        run_rounds(&j->run->options, pair, rounds);
        if (again->status != STATUS_OK) {
            add_loss(j, c->name, before, again);
            return;
        }
        if (again_before->status != STATUS_OK)
            break;
        ratio = cell_ratio(again, again_before);
        if (faster ? ratio.high >= 1 / limit_of(j) : ratio.low <= limit_of(j))
            return;
    }
    add_change(j, !faster,
               WORDS(c->name, now->strategy->name,
                     format("%s times as long (%s)", figure(ratio.median), interval_text(ratio))));
}

static void judge_memory(judgement *j, const bench_case *c, const cell *now, const cell *before) {
    /* Release 0.1 left out the kernel's share of each thread. */
    if (before->worker->is_from_0_1 &&
        (is_kernel_thread(now->strategy) || same(now->strategy->role, ROLE_THREADS)))
        return;
    double jitter = MEMORY_JITTER / c->memory_for;
    if (before->bytes >= 0 && now->bytes > before->bytes * limit_of(j) &&
        now->bytes > before->bytes + jitter)
        add_change(j, true,
                   WORDS(c->name, now->strategy->name,
                         format("memory grew from %s to %s", figure_in_bytes(before->bytes),
                                figure_in_bytes(now->bytes))));
}

static void judge_cells(judgement *j, const bench_case *earlier) {
    const bench_case *c = find_case(j->run, earlier->name);
    LIST_FOR_EACH (before, earlier->cells) {
        if (before->status != STATUS_OK)
            continue;
        j->compared++;
        const cell *now = find_cell(c, before->strategy->name);
        if (now && now->status == STATUS_OK) {
            judge_time(j, c, now, before);
            judge_memory(j, c, now, before);
        } else {
            add_loss(j, earlier->name, before, now);
        }
    }
}

/* Verdicts such as `skipped` have no severity: to reach one is worse only from a safe verdict, and
   to leave one is worse only for a failure. */
static void judge_verdict(judgement *j, const finding *before) {
    const finding *now = NULL;
    LIST_FOR_EACH (f, j->run->findings)
        if (same(f->probe->name, before->probe->name) &&
            same(f->backend->name, before->backend->name))
            now = f;
    j->compared++;
    severity was = verdict_severity(before->verdict);
    severity is = now ? verdict_severity(now->verdict) : SEVERITY_NONE;
    if (was == is || (was == SEVERITY_NONE && is == SEVERITY_SAFE) ||
        (is == SEVERITY_NONE && was != SEVERITY_SAFE))
        return;
    add_change(j, is == SEVERITY_NONE || is > was,
               WORDS(before->probe->name, before->backend->name,
                     format("was %s, is %s", verdict_name(before->verdict),
                            now ? verdict_name(now->verdict) : "gone")));
}

/* The baselines alone would let the gate pass, so a backend that it did not cover is named. */
static void warn_of_uncompared(run *r, const run *base) {
    LIST_FOR_EACH (b, r->strategies) {
        const strategy *before = find_strategy(base, b->name);
        if (!b->baseline && b->status == STATUS_OK && (!before || before->status != STATUS_OK))
            LIST_ADD(r->warnings, format("%s was not compared with the base build. There: %s.",
                                         b->name, before ? before->reason : "it is not built"));
    }
}

bool judge_against_base(run *r) {
    const run *base = r->base;
    table *t = add_table(r, "summary", "gate", "Against the base build");
    t->columns = WORDS("change", "what", "strategy", "how");
    t->strategy_column = "strategy";
    t->leading = t->wraps = true;
    judgement j = {r, t, 0, 0};
    LIST_FOR_EACH (earlier, base->cases)
        judge_cells(&j, earlier);
    LIST_FOR_EACH (before, base->findings)
        judge_verdict(&j, before);
    if (!j.compared)
        die("nothing in %s could be compared with this build", base->build_folder);
    warn_of_uncompared(r, base);
    const char *sentence =
        format("Of %zu results compared with the base build, %zu got worse by the "
               "gate's rules (threshold %g%%).",
               j.compared, j.regressions, r->options.threshold);
    LIST_ADD(r->headline, sentence);
    if (!t->rows.count)
        table_add_row(t, WORDS("none"));
    return j.regressions > 0;
}
