/* `corobench check`: reads programs' machine code for what is kept across a switch. It is a program
   of its own, so that only it needs the libraries for ELF, DWARF and x86. */
#include "report.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: corobench check [flags] FILE...\n"
    "Reads x86-64 executables and shared objects for thread-locals, errno, pthread_self(), locks,\n"
    "initialisers and catch blocks that are kept across a switch. It runs nothing. Give a program\n"
    "together with its own libraries.\n"
    "\n"
    "  --yield NAME   this function switches too: its name, or its address as 0x...\n"
    "  --ignore NAME  leave out the findings in this function, at this FILE:LINE, or with this "
    "tag\n"
    "  --json         print JSON\n"
    "\n"
    "Exit status: 0 no findings, 1 findings, 2 it could not tell.\n";

typedef struct {
    words yields, ignored, paths;
    bool json;
} options;

static options parse_options(int argc, char **argv) {
    static const struct option flags[] = {{"yield", required_argument, NULL, 'y'},
                                          {"ignore", required_argument, NULL, 'i'},
                                          {"json", no_argument, NULL, 'j'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    options o = {0};
    for (int flag; (flag = getopt_long(argc, argv, ":h", flags, NULL)) != -1;) {
        if (flag == 'h') {
            fputs(usage, stdout);
            finish(0);
        }
        if (flag == '?')
            die("`check` has no flag %s; there are: --yield --ignore --json --help",
                printable(optopt && !starts_with(argv[optind - 1], "--") ? format("-%c", optopt)
                                                                         : argv[optind - 1]));
        if (flag == 'j')
            o.json = true;
        else if (flag == ':' || !*optarg)
            die("--%s needs a name", flag == 'y' || optopt == 'y' ? "yield" : "ignore");
        else
            LIST_ADD(*(flag == 'y' ? &o.yields : &o.ignored), optarg);
    }
    while (optind < argc)
        add_once(&o.paths, argv[optind++]);
    if (!o.paths.count)
        die("`check` needs an executable or a shared object; `corobench check --help` says more");
    return o;
}

static file *read_one(const char *path) {
    file *in = allocated(calloc(1, sizeof *in));
    if ((in->problem = open_image(&in->image, path)))
        in->image = (image){.path = path};
    read_functions(in);
    if (!in->image.has_symbol_table && !in->image.libraries.count && in->image.imports.count <= 1)
        set_problem(in, "it is linked statically and stripped, so its locks cannot be told from "
                        "other calls; check it before it is stripped");
    return in;
}

static void take_stock(program *p) {
    EACH_FUNCTION (f, p) {
        bool switches = f->reaches_switch || f->hazards || f->resumes || f->checks_self;
        f->file->whole_functions++;
        f->file->switching_functions += switches;
        EACH_REFERENCE (r, f)
            f->file->pointer_calls += r->kind == CALLS_POINTER;
    }
    LIST_FOR_EACH (in, p->files)
        for (size_t i = 0; in->switching_functions && i < in->image.imports.count; i++)
            in->imports[i].whole->file->is_imported = true;
    LIST_FOR_EACH (in, p->files)
        if (!in->switching_functions && !in->is_imported)
            set_problem(in, "no switch was found in it. If a library of its own switches, give "
                            "that file too; or name the function with --yield");
}

int main(int argc, char **argv) {
    static program p;
    options o = parse_options(argc, argv);
    LIST_FOR_EACH (path, o.paths)
        LIST_ADD(p.files, read_one(path));
    LIST_FOR_EACH (name, o.yields)
        name_yield(&p, name);
    link_files(&p);
    find_switches(&p);
    list_callers(&p);
    find_yields(&p);
    find_coroutine_code(&p);
    find_hazards(&p);
    take_stock(&p);

    warnings all = compose_warnings(&p);
    LIST_FOR_EACH (name, o.ignored)
        if (!ignore_warnings(all, name))
            fprintf(stderr, "corobench: --ignore %s matches no finding\n", printable(name));
    (o.json ? print_json : print_text)(&p, all);
    finish(exit_status(&p, all));
}
