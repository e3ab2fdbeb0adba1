#include "gate.h"
#include "discover/catalog.h"
#include "measure.h"
#include "report/compose.h"
#include "safety/safety.h"
#include "util/process.h"

#include <unistd.h>

/* Among hundreds of 95% intervals some mislead, so a slowdown must show again, twice. */
enum { CONFIRMATIONS = 2, CONFIRMING_ROUNDS = 21 };
/* Memory comes in pages, and where the stack and heap start moves a total by a few. */
enum { MEMORY_JITTER = 32 << 10 };

static void require_probers(const run *base) {
    LIST_FOR_EACH (b, base->backends)
        if (!b->baseline && b->worker && b->status == STATUS_OK &&
            access(format("%s/prober", b->folder), X_OK) != 0)
            die("%s has no probes for %s, so verdicts cannot be compared. Run `make BUILD=%s` on "
                "its source, or compare only times and memory with QUICK=1",
                base->home, b->name, base->home);
}

run *open_base(const run *r) {
    run *base = NEW(run, .options = r->options, .home = r->options.base, .is_base = true);
    if (access(format("%s/baselines", base->home), X_OK) != 0)
        die("%s is not a build folder with workers in it; make one with `make BUILD=%s`",
            base->home, base->home);
    find_backends(base);
    find_cases(base);
    if (!r->options.quick)
        require_probers(base);
    size_t kept = 0;
    for (size_t i = 0; i < base->cases.count; i++) {
        bench_case *c = base->cases.items[i], *ours = find_case(r, c->name);
        if (is_chosen(&r->options, ours ? ours : c))
            base->cases.items[kept++] = c;
    }
    base->cases.count = kept;
    return base;
}

typedef struct {
    const run *run;
    table *changes;
    size_t compared, regressions;
} judgement;

static void record(judgement *j, bool regression, words cells) {
    j->regressions += regression;
    words *row = table_add_row(j->changes, regression ? "WORSE" : "better");
    LIST_FOR_EACH (text, cells)
        LIST_ADD(*row, text);
}

static double limit_of(const judgement *j) {
    return 1 + j->run->options.threshold / 100;
}

static void record_loss(judgement *j, const char *case_name, const cell *before, const cell *now) {
    record(j, true,
           WORDS(case_name, before->backend->name,
                 format("no longer runs: %s", now ? now->reason : "it is gone")));
}

static void judge_time(judgement *j, const bench_case *c, const cell *now, const cell *before) {
    cell *again = copy_of(now, sizeof *now), *again_before = copy_of(before, sizeof *before);
    cell_list pair = {0};
    LIST_ADD(pair, again);
    LIST_ADD(pair, again_before);
    estimate ratio = cell_ratio(now, before);
    bool faster = ratio.high < 1 / limit_of(j);
    if (!faster && ratio.low <= limit_of(j))
        return;
    for (int i = 0; i < CONFIRMATIONS; i++) {
        run_rounds(&j->run->options, c, pair, CONFIRMING_ROUNDS);
        if (again->status != STATUS_OK) {
            record_loss(j, c->name, before, again);
            return;
        }
        if (again_before->status != STATUS_OK)
            break;
        ratio = cell_ratio(again, again_before);
        if (faster ? ratio.high >= 1 / limit_of(j) : ratio.low <= limit_of(j))
            return;
    }
    record(j, !faster,
           WORDS(c->name, now->backend->name,
                 format("%s times as long (%s)", figure(ratio.median), interval_text(ratio))));
}

static void judge_memory(judgement *j, const bench_case *c, const cell *now, const cell *before) {
    double jitter = MEMORY_JITTER / (c->series ? c->x : 1);
    if (before->bytes >= 0 && now->bytes > before->bytes * limit_of(j) &&
        now->bytes > before->bytes + jitter)
        record(j, true,
               WORDS(c->name, now->backend->name,
                     format("memory grew from %s to %s", figure_in_bytes(before->bytes),
                            figure_in_bytes(now->bytes))));
}

static void judge_cells(judgement *j, const bench_case *earlier) {
    const bench_case *c = find_case(j->run, earlier->name);
    LIST_FOR_EACH (before, earlier->cells) {
        if (before->status != STATUS_OK)
            continue;
        j->compared++;
        const cell *now = find_cell(c, before->backend->name);
        if (now && now->status == STATUS_OK) {
            judge_time(j, c, now, before);
            judge_memory(j, c, now, before);
        } else {
            record_loss(j, earlier->name, before, now);
        }
    }
}

/* Verdicts such as `skipped` have no severity: to reach one is worse only from a safe verdict, and
   to leave one is worse only for a failure. */
static void judge_verdict(judgement *j, const finding *before) {
    const char *verdict = "gone";
    LIST_FOR_EACH (now, j->run->findings)
        if (same(now->probe->name, before->probe->name) &&
            same(now->backend->name, before->backend->name))
            verdict = now->verdict;
    j->compared++;
    int was = verdict_severity(before->verdict), is = verdict_severity(verdict);
    bool was_safe = was > 0 && was < verdict_severity("fail");
    if (was == is || (!was && is < verdict_severity("fail")) || (!is && !was_safe))
        return;
    record(j, !is || is > was,
           WORDS(before->probe->name, before->backend->name,
                 format("was %s, is %s", before->verdict, verdict)));
}

/* The baselines alone would let the gate pass, so a backend that it did not cover is named. */
static void warn_of_uncompared(run *r, const run *base) {
    LIST_FOR_EACH (b, r->backends) {
        const backend *before = find_backend(base, b->name);
        if (!b->baseline && b->status == STATUS_OK && (!before || before->status != STATUS_OK))
            LIST_ADD(r->warnings, format("%s was not compared with the base build. There: %s.",
                                         b->name, before ? before->reason : "it is not built"));
    }
}

bool judge_against_base(run *r, const run *base) {
    table *t = add_table(r, "summary", "gate", "Against the base build");
    t->columns = WORDS("change", "what", "strategy", "how");
    judgement j = {r, t, 0, 0};
    LIST_FOR_EACH (earlier, base->cases)
        judge_cells(&j, earlier);
    LIST_FOR_EACH (before, base->findings)
        judge_verdict(&j, before);
    if (!j.compared)
        die("nothing in %s could be compared with this build", base->home);
    warn_of_uncompared(r, base);
    const char *verdict =
        format("Of %zu results compared with the base build, %zu got worse by the "
               "gate's rules (threshold %g%%).",
               j.compared, j.regressions, r->options.threshold);
    LIST_ADD(r->headline, verdict);
    if (!t->rows.count)
        table_add_row(t, "none");
    return j.regressions > 0;
}
