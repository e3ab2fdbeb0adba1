#include "selfcheck.h"
#include "calibrate.h"
#include "measure.h"
#include "paddings.h"
#include "report/compose.h"
#include "report/terminal.h"
#include "util/process.h"
#include "util/progress.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A sound 95% interval misses now and then. In this many cells, it rarely misses 1 in 10. */
enum { CELLS_PER_CHECK = 100, TRIALS_PER_HEADLINE = 30, CLOCK_ROUNDS = 7 };
#define ENOUGH 0.9
#define PLANTED 0.05
#define MOST_DISAGREEING 0.05
#define CLOCK_TOLERANCE 0.15

static bool add_result(table *t, const char *check, const char *seen, const char *wanted,
                       bool held) {
    table_add_row(t, WORDS(check, seen, wanted, held ? "pass" : "FAIL"));
    return held;
}

/* Enters the backend twice, as a run would, the second time slowed by `slowdown` and from one of
   the padded builds. Returns whether the verdict is right: no difference, or that the second is
   slower. */
static bool is_judged_rightly(const run *r, const bench_case *c, double slowdown, size_t trial) {
    words padded = r->options.operands;
    cell first = *find_cell(c, r->against->name), second = first;
    if (slowdown > 0 && padded.count)
        second = *from_build(&first, padded.items[trial % padded.count]);
    second.slowdown = slowdown;
    cell_list pair = {(cell *[]){&first, &second}, 2};
    run_rounds(&r->options, pair, usual_rounds(&r->options, c));
    if (first.status == STATUS_OK)
        settle_unclear(&r->options, (cell_list){pair.items + 1, 1}, &first,
                       slowdown > 0 ? spare_seconds(&r->options, c)
                                    : effort_for(&r->options).spare_seconds);
    if (first.status != STATUS_OK || second.status != STATUS_OK)
        die("%s on %s: %s", r->against->name, c->name, first.reason ? first.reason : second.reason);
    estimate ratio = cell_ratio(&second, &first);
    return slowdown > 0 ? ratio.low > 1 : includes_one(ratio);
}

static bool check_verdicts(const run *r, table *t, case_list cases, double slowdown,
                           const char *check) {
    size_t right = 0, trials = slowdown > 0 ? TRIALS_PER_HEADLINE : CELLS_PER_CHECK;
    progress_begin(check);
    for (size_t trial = 0; trial < trials; trial++) {
        const bench_case *c = cases.items[trial % cases.count];
        progress_show(c->name, (double)trial, (double)trials);
        right += is_judged_rightly(r, c, slowdown, trial);
    }
    progress_end();
    return add_result(t, check, format("%zu of %zu", right, trials), "9 in 10",
                      (double)right >= ENOUGH * (double)trials);
}

static bool check_paddings(const run *r, table *t, case_list cases) {
    if (!r->options.operands.count) {
        LIST_ADD(t->notes, "Left out: the checks across paddings. `make selfcheck` builds them.");
        return true;
    }
    padding_counts seen = compare_paddings(r, cases);
    double share = (double)seen.disagreeing / (double)seen.pairs;
    bool held = add_result(t, "across paddings, intervals disagree",
                           format("%.1f%% of %zu", 100 * share, seen.pairs), "at most 5%",
                           share <= MOST_DISAGREEING);
    return add_result(t, "and the gate passes", format("%zu of %zu", seen.passes, seen.gates),
                      "always", seen.passes == seen.gates) &&
           held;
}

/* Churns through more memory than a core's own caches hold, on whichever CPU the kernel likes. */
static pid_t start_neighbour(void) {
    enum { BYTES = 16 << 20 };
    pid_t parent = getpid(), neighbour = fork();
    if (neighbour < 0)
        die("cannot start the busy neighbour");
    if (neighbour > 0)
        return neighbour;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    volatile char *memory = allocated(calloc(BYTES, 1));
    while (getppid() == parent)
        for (size_t at = 0; at < BYTES; at += 64)
            memory[at]++;
    _exit(0);
}

/* hyperfine gives its command to a shell. Its -N would not, but is new in 1.13. */
static const char *shell_word(const char *text) {
    return format("'%s'", join(split(text, '\''), "'\\''"));
}

static double seconds_by_hyperfine(const run *r, const bench_case *c, const cell *one,
                                   double count) {
    const char *input =
        c->file ? format(" %s", shell_word(format("--input=%s=%s", c->family, c->file))) : "";
    const char *timed =
        format("%s once %s %s --count %.0f%s", shell_word(format("%s/corobench", r->build_folder)),
               shell_word(one->strategy->name), shell_word(c->name), count, input);
    outcome result = run_command((command){
        WORDS("hyperfine", "--runs=2", "--style=none", "--export-json=/dev/stdout", timed),
        .seconds = 60});
    const char *mean = strstr(result.out, "\"mean\":");
    if (!succeeded(result) || !mean)
        die("hyperfine %s", describe_failure(result));
    return strtod(strchr(mean, ':') + 1, NULL);
}

/* The slope between two counts leaves out what the shell and the process cost to start. */
static bool check_clock(const run *r, table *t, const bench_case *c, cell *one) {
    enum { SHORT = 10, LONG = 40 }; /* in samples */
    /* `once` runs one layout, and hyperfine gives a mean. */
    one->worker = copy_of(one->worker, sizeof *one->worker);
    one->worker->layouts = 0;
    calibrate_cell(&r->options, one, effort_for(&r->options).sample_ns);
    double ours[CLOCK_ROUNDS], theirs[CLOCK_ROUNDS];
    for (size_t round = 0; round < CLOCK_ROUNDS; round++) {
        run_rounds(&r->options, (cell_list){&one, 1}, LONG);
        if (one->status != STATUS_OK)
            die("%s on %s: %s", one->strategy->name, c->name, one->reason);
        double count = (double)one->count;
        double seconds = seconds_by_hyperfine(r, c, one, LONG * count) -
                         seconds_by_hyperfine(r, c, one, SHORT * count);
        ours[round] = 0;
        for (size_t sample = 0; sample < LONG; sample++)
            ours[round] += one->samples[sample] / LONG;
        theirs[round] = seconds * 1e9 / ((LONG - SHORT) * count);
    }
    double ratio = estimate_ratio(theirs, ours, CLOCK_ROUNDS).median;
    return add_result(t, format("hyperfine's slope, %s on %s", one->strategy->name, c->name),
                      format("%s ns, %+.1f%% from ours",
                             figure(estimate_median(theirs, CLOCK_ROUNDS).median),
                             100 * (ratio - 1)),
                      "within 15%", fabs(ratio - 1) <= CLOCK_TOLERANCE);
}

static bool check_clocks(const run *r, table *t) {
    if (!succeeded(run_command((command){WORDS("hyperfine", "--version"), .seconds = 20}))) {
        LIST_ADD(t->notes, "Left out: the check of the clock (package hyperfine).");
        return true;
    }
    bool held = true;
    const bench_case *c = ladder_case(r);
    LIST_FOR_EACH (one, c->cells)
        if (one->status == STATUS_OK &&
            (one->strategy == r->against || one->strategy == r->threads))
            held &= check_clock(r, t, c, one);
    return held;
}

bool check_method(run *r) {
    case_list cases = {0};
    LIST_FOR_EACH (c, r->cases) {
        cell *own = r->against ? find_cell(c, r->against->name) : NULL;
        if (own)
            calibrate_cell(&r->options, own, effort_for(&r->options).sample_ns);
        if (own && own->status == STATUS_OK)
            LIST_ADD(cases, c);
    }
    if (!cases.count)
        die("no backend can be timed here");
    LIST_FOR_EACH (folder, r->options.operands)
        if (!from_build(find_cell(cases.items[0], r->against->name), folder))
            die("%s is not a build folder with a worker for %s", folder, r->against->name);

    table *t = add_table(
        r, "summary", "selfcheck",
        format("The method, checked with %s on %zu cases", r->against->name, cases.count));
    t->columns = WORDS("check", "seen", "wanted", "result");
    bool held = check_verdicts(r, t, cases, 0, "entered twice, no difference is found");
    pid_t neighbour = start_neighbour();
    held &= check_verdicts(r, t, cases, 0, "and beside a busy neighbour");
    kill(neighbour, SIGKILL);
    waitpid(neighbour, NULL, 0);
    held &= check_paddings(r, t, cases);
    LIST_FOR_EACH (c, cases)
        if ((c->is_headline && c != ladder_case(r)) || cases.count == 1)
            held &= check_verdicts(r, t, (case_list){&c, 1}, PLANTED,
                                   format("a planted 5%% slowdown is found on %s", c->name));
    held &= check_clocks(r, t);
    table_print(t, stdout);
    return held;
}
