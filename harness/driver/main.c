/* corobench: each command is a short list of the driver's stages. */
#include "discover/catalog.h"
#include "discover/listing.h"
#include "discover/machine.h"
#include "measure/admission.h"
#include "measure/gate.h"
#include "measure/measure.h"
#include "measure/selfcheck.h"
#include "measure/worker_calls.h"
#include "options.h"
#include "report/compose.h"
#include "report/outputs.h"
#include "report/run_folder.h"
#include "report/scripts.h"
#include "safety/safety.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static void open_backends(run *r) {
    check_backend_names(r);
    find_backends(r);
}

static void open_cases(run *r) {
    open_backends(r);
    find_cases(r);
    choose_cases(r);
    LIST_FOR_EACH (c, r->cases)
        inspect_case(&r->options, c);
}

static bool anything_failed(const run *r) {
    bool failed = safety_failed(r);
    LIST_FOR_EACH (b, r->backends)
        failed = failed || b->status == STATUS_FAILED;
    LIST_FOR_EACH (c, r->cases)
        LIST_FOR_EACH (one, c->cells)
            failed = failed || one->status == STATUS_FAILED;
    return failed;
}

static void admit(run *r) {
    if (!r->options.quick)
        find_probes(r);
    exclude_nonconforming(r);
    if (!r->options.quick)
        run_probes(r);
    exclude_broken_claims(r);
}

static int bench(run *r) {
    r->mode = r->options.quick ? "quick" : r->options.full ? "full" : "default";
    open_cases(r);
    run *base = r->options.base ? open_base(r) : NULL;
    check_run_folder(&r->options);
    describe_machine(r);
    admit(r);
    if (base)
        admit(base);
    choose_sides(r);

    watch_noise();
    measure_cases(r, base);
    report_noise(r);

    compose_summary(r);
    bool regressed = base && judge_against_base(r, base);
    compose_advice(r);
    compose_expressiveness(r);
    compose_speed(r);
    if (r->findings.count)
        compose_safety(r);
    compose_set_up(r);
    print_run(r, stdout);
    write_run_folder(r);
    return regressed ? EXIT_REGRESSION : anything_failed(r) ? EXIT_ERROR : 0;
}

static int safety(run *r) {
    r->mode = "safety";
    open_backends(r);
    find_probes(r);
    if (r->options.out)
        check_run_folder(&r->options);
    describe_machine(r);
    run_probes(r);
    compose_safety(r);
    compose_set_up(r);
    print_run(r, stdout);
    if (r->options.out)
        write_run_folder(r);
    return anything_failed(r) ? EXIT_ERROR : 0;
}

static int list(run *r) {
    open_backends(r);
    find_cases(r);
    find_probes(r);
    print_listing(r);
    return 0;
}

/* Becomes the worker, so that a profiler or a debugger has one process to follow. */
static int once(run *r) {
    const double default_ns = 1e8;
    const char *name = r->options.operands.items[0], *case_name = r->options.operands.items[1];
    r->options.backends = split(name, '\0');
    r->options.workloads = split(case_name, '\0');
    find_backends(r);
    find_cases(r);
    if (!find_backend(r, name))
        check_backend_names(r);
    choose_cases(r);
    bench_case *c = find_case(r, case_name);
    if (!c)
        die("name one case of %s, such as %s", case_name, r->cases.items[0]->name);
    cell *one = find_cell(c, name);
    if (!one)
        die("%s is not timed on %s%s", name, case_name,
            find_backend(r, name)->emulator ? ": it runs here only under emulation" : "");
    one->count = r->options.count;
    if (!one->count)
        calibrate_cell(&r->options, c, one, default_ns);
    if (one->status != STATUS_OK)
        die("%s on %s, %s: %s", name, case_name, status_name(one->status), one->reason);
    words argv = worker_command("once", c, one, (double)one->count);
    LIST_ADD(argv, NULL);
    execv(argv.items[0], (char **)argv.items);
    die("cannot run %s: %s", argv.items[0], strerror(errno));
}

static int report(run *r) {
    const char *folder = r->options.operands.count ? r->options.operands.items[0] : LATEST_RUN;
    const char *trouble = draw_report(r->home, folder);
    if (trouble)
        die("no plots and no page: %s", trouble);
    printf("Drew %s/index.html\n", folder);
    return 0;
}

static int compare(run *r) {
    const char *old = r->options.operands.items[0], *new = r->options.operands.items[1];
    if (!*old || !*new)
        die("name two runs: make compare OLD=dir NEW=dir");
    compare_runs(r->home, old, new);
}

static int selfcheck(run *r) {
    open_cases(r);
    choose_sides(r);
    return check_method(r) ? 0 : EXIT_ERROR;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*perform)(run *r);
        size_t fewest_operands, most_operands;
    } commands[] = {{"bench", bench, 0, 0},        {"safety", safety, 0, 0},
                    {"list", list, 0, 0},          {"once", once, 2, 2},
                    {"report", report, 0, 1},      {"compare", compare, 2, 2},
                    {"selfcheck", selfcheck, 0, 0}};
    const char *wanted = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (!same(wanted, commands[i].name))
            continue;
        static run r = {.crossing_ns = NAN};
        r.options = parse_options(argc - 1, argv + 1);
        r.home = own_home();
        size_t operands = r.options.operands.count;
        if (operands < commands[i].fewest_operands || operands > commands[i].most_operands)
            die("wrong number of arguments for `%s`; `corobench --help` shows them", wanted);
        export_input(&r.options);
        return commands[i].perform(&r);
    }
    bool asked = same(wanted, "--help") || same(wanted, "-h") || same(wanted, "help");
    if (!asked && *wanted)
        fprintf(stderr, "corobench: there is no command %s\n", wanted);
    fputs(usage, asked ? stdout : stderr);
    return asked ? 0 : EXIT_ERROR;
}
