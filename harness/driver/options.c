#include "options.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char usage[] =
    "usage: corobench bench [flags]             measure, probe, print the tables, write a run\n"
    "       corobench model [flags]             your own load on every strategy, and a verdict\n"
    "       corobench safety [flags]            the safety probes alone\n"
    "       corobench check FILE...             find hazards in your own program; see its --help\n"
    "       corobench list                      backends, workloads and probes\n"
    "       corobench once BACKEND WORKLOAD/CASE [--count N]\n"
    "                                           one measurement, for hyperfine, perf and gdb\n"
    "       corobench report [RUN] [--out DIR]  redraw a run's plots and page\n"
    "       corobench compare OLD NEW           what changed between two runs\n"
    "       corobench selfcheck [BUILD...]      test the method, also across padded builds\n"
    "\n"
    "  --quick               the fewest rounds, no probes, and only the first table's cases\n"
    "  --full                every case of every workload\n"
    "  --print-all           print the tables that do not fit one screen too\n"
    "  --backends a,b        only these\n"
    "  --workloads tree,ring/50000   workloads, or cases; `list` shows which take any size\n"
    "  --probes a,b\n"
    "  --allocators x.so,y.a more allocators for the malloc probes\n"
    "  --input WORKLOAD=FILE the input of a workload that reads a file\n"
    "  --xml FILE            short for --input xml=FILE\n"
    "  --workers a.py,b      more workers, in any language\n"
    "  --against BACKEND     what the ratios are taken against\n"
    "  --base DIR            another build folder: interleave it, and fail on a regression\n"
    "  --threshold PERCENT   what counts as one (default 10)\n"
    "  --timeout SECONDS     for one measurement (default 20, and 600 for the largest cases)\n"
    "  --out DIR             the run folder (default results/runs/<time>)\n"
    "\n"
    "For model, with the defaults:\n"
    "  --tasks 10k           that are alive at once\n"
    "  --stack 4k-16k        that each has in use while it waits: a size, or a range\n"
    "  --work 5us            in each turn of a task\n"
    "  --threads N           that run the tasks (one for each core, up to 4)\n"
    "  --migrate             tasks may move between threads\n"
    "  --against STRATEGY    what you use now (the C library's swapcontext)\n"
    "  --load 70             measure waits at this percentage of what that sustains\n"
    "  --threshold 10        the percentage gain that is worth a move\n"
    "\n"
    "Exit status: 0 success, 1 a regression against --base, 2 an error or a failed cell or "
    "probe.\n";

static words names_in(const char *list) {
    words pieces = split(list, ','), names = {0};
    LIST_FOR_EACH (piece, pieces) {
        const char *start = piece + strspn(piece, " ");
        size_t length = strlen(start);
        while (length && start[length - 1] == ' ')
            length--;
        if (length)
            LIST_ADD(names, format("%.*s", (int)length, start));
    }
    return names;
}

static const char *name_in(const char *text, const char *flag) {
    if (!*text)
        die("--%s needs a name, and was given an empty one", flag);
    return text;
}

static void add_input(options *o, const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        die("--input needs WORKLOAD=FILE, not \"%s\"", text);
    add_field(&o->inputs, format("%.*s", (int)(equals - text), text), equals + 1);
}

static double number_in(const char *text, const char *flag, const char *suffix, double least) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || (*end && !same(end, suffix)) || !(value >= least && value <= 1e18))
        die("--%s needs a number of at least %g, not \"%s\"", flag, least, text);
    return value;
}

static uint64_t count_in(const char *text) {
    double count = number_in(text, "count", "", 1);
    if (count != floor(count))
        die("--count needs a whole number, not \"%s\"", text);
    return (uint64_t)count;
}

/* getopt stays on a word such as -xy until it has read every letter. */
__attribute__((noreturn)) static void refuse_flag(const struct option *flags, const char *last) {
    words known = {0};
    for (; flags->name; flags++)
        LIST_ADD(known, flags->name);
    die("there is no flag %s; there are: --%s",
        optopt && !starts_with(last, "--") ? format("-%c", optopt) : last, join(known, " --"));
}

options parse_options(int argc, char **argv) {
    static const struct option flags[] = {
        {"quick", no_argument, NULL, 'q'},
        {"full", no_argument, NULL, 'f'},
        {"print-all", no_argument, NULL, 'P'},
        {"backends", required_argument, NULL, 'b'},
        {"workloads", required_argument, NULL, 'w'},
        {"probes", required_argument, NULL, 'p'},
        {"allocators", required_argument, NULL, 'm'},
        {"workers", required_argument, NULL, 'W'},
        {"input", required_argument, NULL, 'i'},
        {"xml", required_argument, NULL, 'x'},
        {"against", required_argument, NULL, 'a'},
        {"base", required_argument, NULL, 'B'},
        {"threshold", required_argument, NULL, 't'},
        {"timeout", required_argument, NULL, 'T'},
        {"out", required_argument, NULL, 'o'},
        {"count", required_argument, NULL, 'n'},
        {"tasks", required_argument, NULL, 'L'},
        {"stack", required_argument, NULL, 'L'},
        {"work", required_argument, NULL, 'L'},
        {"threads", required_argument, NULL, 'L'},
        {"migrate", no_argument, NULL, 'L'},
        {"load", required_argument, NULL, 'L'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    options o = {.threshold = 10};
    for (int flag, index; (flag = getopt_long(argc, argv, ":h", flags, &index)) != -1;) {
        switch (flag) {
        case 'q':
            o.quick = true;
            break;
        case 'f':
            o.full = true;
            break;
        case 'P':
            o.print_all = true;
            break;
        case 'b':
            o.backends = names_in(optarg);
            break;
        case 'w':
            o.workloads = names_in(optarg);
            break;
        case 'p':
            o.probes = names_in(optarg);
            break;
        case 'm':
            o.allocators = names_in(optarg);
            break;
        case 'x':
            add_input(&o, format("xml=%s", name_in(optarg, "xml")));
            break;
        case 'i':
            add_input(&o, optarg);
            break;
        case 'W':
            o.workers = names_in(optarg);
            break;
        case 'a':
            o.against = name_in(optarg, "against");
            break;
        case 'B':
            o.base = name_in(optarg, "base");
            break;
        case 't':
            o.threshold = number_in(optarg, "threshold", "%", 0);
            break;
        case 'T':
            o.timeout = number_in(optarg, "timeout", "s", 0.1);
            break;
        case 'o':
            o.out = name_in(optarg, "out");
            break;
        case 'n':
            o.count = count_in(optarg);
            break;
        case 'L':
            if (!same(argv[0], "model"))
                die("--%s is a flag of `corobench model` alone", flags[index].name);
            add_field(&o.load, flags[index].name, flags[index].has_arg ? optarg : "yes");
            break;
        case 'h':
            fputs(usage, stdout);
            finish(0);
        case ':':
            die("%s needs a value", argv[optind - 1]);
        default:
            refuse_flag(flags, argv[optind - 1]);
        }
    }
    if (o.quick && o.full)
        die("a run is either quick or full, not both");
    while (optind < argc)
        LIST_ADD(o.operands, argv[optind++]);
    return o;
}
