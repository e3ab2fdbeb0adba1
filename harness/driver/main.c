/* corobench: each command is a short list of the driver's stages. */
#include "discover/catalog.h"
#include "discover/choice.h"
#include "discover/listing.h"
#include "discover/machine.h"
#include "discover/manifest.h"
#include "measure/admission.h"
#include "measure/calibrate.h"
#include "measure/gate.h"
#include "measure/measure.h"
#include "measure/selfcheck.h"
#include "measure/worker_calls.h"
#include "model/model.h"
#include "options.h"
#include "report/compose.h"
#include "report/outputs.h"
#include "report/run_folder.h"
#include "report/scripts.h"
#include "safety/safety.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void inspect_cases(const run *r) {
    LIST_FOR_EACH (c, r->cases)
        inspect_case(&r->options, c);
}

static bool anything_failed(const run *r) {
    bool failed = safety_failed(r);
    LIST_FOR_EACH (s, r->strategies)
        failed = failed || s->status == STATUS_FAILED;
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells)
            failed = failed || one->status == STATUS_FAILED;
    return failed;
}

static void admit(run *r, strategy_list to_probe) {
    strategy_list all = r->strategies;
    r->strategies = to_probe;
    if (!r->options.quick)
        find_probes(r);
    r->strategies = all;
    exclude_nonconforming(r);
    if (r->options.quick)
        LIST_ADD(
            r->left_out,
            "The safety probes: a quick run says nothing about safety. `make safety` runs them.");
    else
        run_probes(r);
    exclude_broken_claims(r);
}

/* A reader that has gone, as `head` does, must not cost the run its folder. */
static void print_and_keep(const run *r, void (*print)(const run *, FILE *), bool keep) {
    signal(SIGPIPE, SIG_IGN);
    print(r, stdout);
    if (keep)
        write_run_folder(r);
}

static int bench(run *r) {
    r->mode = r->options.quick ? "quick" : r->options.full ? "full" : "default";
    move_to_chosen_cpus(r);
    choose_backends(r);
    find_cases(r);
    if (r->options.base)
        open_base(r);
    choose_cases(r);
    inspect_cases(r);
    check_run_folder(&r->options);
    describe_machine(r);
    admit(r, r->strategies);
    if (r->base) {
        inspect_cases(r->base);
        admit(r->base, r->base->strategies);
    }
    choose_sides(r);

    watch_noise();
    measure_cases(r);
    report_noise(r);

    compose_summary(r);
    compose_situations(r);
    bool regressed = r->base && judge_against_base(r);
    compose_advice(r);
    compose_expressiveness(r);
    compose_speed(r);
    if (r->findings.count)
        compose_safety(r);
    compose_set_up(r);
    print_and_keep(r, r->options.print_all ? print_all : print_one_screen, true);
    return regressed ? EXIT_REGRESSION : anything_failed(r) ? EXIT_ERROR : 0;
}

static int model_load(run *r) {
    const options *o = &r->options;
    if (o->workloads.count || o->workers.count || o->inputs.keys.count || o->base || o->count)
        die("`model` runs one load of its own, so it takes no --workloads, --workers, --input, "
            "--xml, --base or --count");
    r->mode = "model";
    move_to_chosen_cpus(r);
    read_load(r);
    find_entrants(r);
    inspect_load(r);
    check_run_folder(o);
    describe_machine(r);
    choose_rate(r);
    admit(r, strategies_to_probe(r));

    watch_noise();
    measure_load(r);
    report_noise(r);

    compose_situations(r);
    compose_model_tables(r);
    compose_decision(r);
    compose_hazards(r);
    if (r->findings.count)
        compose_safety(r);
    compose_set_up(r);
    print_and_keep(r, o->print_all ? print_all : print_whole_answer, true);
    return anything_failed(r) ? EXIT_ERROR : 0;
}

static int safety(run *r) {
    r->mode = "safety";
    choose_backends(r);
    find_probes(r);
    if (r->options.out)
        check_run_folder(&r->options);
    describe_machine(r);
    run_probes(r);
    compose_situations(r);
    compose_safety(r);
    compose_set_up(r);
    print_and_keep(r, print_all, r->options.out);
    return anything_failed(r) ? EXIT_ERROR : 0;
}

static int list(run *r) {
    move_to_chosen_cpus(r); /* which cases a worker offers depends on how many it has */
    choose_backends(r);
    find_cases(r);
    find_probes(r);
    print_listing(r);
    return 0;
}

static cell *find_one_cell(run *r, const char *name, const char *case_name) {
    /* Any backend's worker may be the one that holds a baseline. */
    words backends = backend_names(r);
    r->options.backends = contains(backends, name) ? WORDS(name) : (words){0};
    r->options.workloads = WORDS(case_name);
    find_backends(r);
    find_cases(r);
    const strategy *s = find_strategy(r, name);
    if (!s)
        refuse_name(r, "backend", name, backends);
    choose_cases(r);
    bench_case *c = find_case(r, case_name);
    if (!c)
        die("name one case of %s, such as %s", case_name, r->cases.items[0]->name);
    inspect_case(&r->options, c);
    cell *one = find_cell(c, name);
    if (!one)
        die("%s is not timed on %s%s", name, case_name,
            s->emulator ? ": it runs here only under emulation" : "");
    return one;
}

/* Becomes the worker, so that a profiler or a debugger has one process to follow. */
static int once(run *r) {
    const double default_ns = 1e8;
    if (r->options.workers.count)
        die("`once` runs only the build's own workers, so it takes no --workers");
    move_to_chosen_cpus(r);
    cell *one = find_one_cell(r, r->options.operands.items[0], r->options.operands.items[1]);
    if (r->options.count)
        one->count = whole_count(one, r->options.count);
    else
        calibrate_cell(&r->options, one, default_ns);
    words argv = once_command(&r->options, one);
    if (!argv.count)
        die("%s on %s, %s: %s", one->strategy->name, one->of->name, status_name(one->status),
            one->reason);
    LIST_ADD(argv, NULL);
    execv(argv.items[0], (char **)argv.items);
    die("cannot run %s: %s", argv.items[0], strerror(errno));
}

static int report(run *r) {
    redraw_run(r, r->options.operands.count ? r->options.operands.items[0] : LATEST_RUN);
    return 0;
}

static int compare(run *r) {
    compare_runs(r->build_folder, r->options.operands.items[0], r->options.operands.items[1]);
}

static int selfcheck(run *r) {
    move_to_chosen_cpus(r);
    choose_backends(r);
    find_cases(r);
    choose_cases(r);
    inspect_cases(r);
    choose_sides(r);
    return check_method(r) ? 0 : EXIT_ERROR;
}

/* The checker is a program of its own, since it needs libraries that the driver does not. */
__attribute__((noreturn)) static void check(char **argv) {
    const char *checker = format("%s/checker", own_build_folder());
    execv(checker, argv);
    if (errno != ENOENT)
        die("cannot run %s: %s", checker, strerror(errno));
    die("`check` is not built. It needs the packages libdw-dev, libzydis-dev (Zydis 4) and "
        "libiberty-dev; then run `make checker`, or `make install` again");
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*perform)(run *r);
        size_t fewest_operands, most_operands;
        const char *operands;
    } commands[] = {{"bench", bench, 0, 0, NULL},
                    {"model", model_load, 0, 0, NULL},
                    {"safety", safety, 0, 0, NULL},
                    {"list", list, 0, 0, NULL},
                    {"once", once, 2, 2, "a backend and a case, such as: once duff tree/balanced"},
                    {"report", report, 0, 1, "a run folder or a results file"},
                    {"compare", compare, 2, 2, "two runs: make compare OLD=dir NEW=dir"},
                    {"selfcheck", selfcheck, 0, SIZE_MAX, "build folders"}};
    occupy_standard_descriptors();
    const char *wanted = argc > 1 ? argv[1] : "";
    if (same(wanted, "check"))
        check(argv + 1);
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (!same(wanted, commands[i].name))
            continue;
        static run r = {.crossing_ns = NAN};
        r.options = parse_options(argc - 1, argv + 1);
        r.build_folder = own_build_folder();
        size_t operands = r.options.operands.count;
        if (operands < commands[i].fewest_operands || operands > commands[i].most_operands)
            die("wrong number of arguments for `%s`; `corobench --help` shows them", wanted);
        if (contains(r.options.operands, ""))
            die("`%s` was given an empty name; it needs %s", wanted, commands[i].operands);
        finish(commands[i].perform(&r));
    }
    bool asked = same(wanted, "--help") || same(wanted, "-h") || same(wanted, "help");
    if (!asked && *wanted)
        fprintf(stderr, "corobench: there is no command %s\n", wanted);
    fputs(usage, asked ? stdout : stderr);
    finish(asked ? 0 : EXIT_ERROR);
}
