#include "run_folder.h"
#include "outputs.h"
#include "publish.h"
#include "scripts.h"
#include "terminal.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUNS "results/runs"

static const struct {
    const char *name;
    void (*write)(const run *, FILE *);
} outputs[] = {{"results.md", write_markdown},
               {"results.csv", write_csv},
               {"benchmark.json", write_google_benchmark},
               {"results.json", write_results_json}};
enum { OUTPUTS = sizeof outputs / sizeof *outputs };

void check_run_folder(const options *o) {
    make_folder(o->out ? o->out : RUNS);
    if (!o->out)
        return;
    for (size_t i = 0; i < OUTPUTS; i++)
        check_replaceable(o->out, outputs[i].name);
    check_replaceable(o->out, "index.html");
}

static const char *new_folder(const char *started) {
    const char *name = join(split(started, ':'), "-"); /* scp and Windows cannot take colons */
    for (int attempt = 1;; attempt++) {
        const char *folder =
            attempt == 1 ? format(RUNS "/%s", name) : format(RUNS "/%s-%d", name, attempt);
        if (mkdir(folder, 0777) == 0)
            return folder;
        if (errno != EEXIST)
            die("cannot make the folder %s: %s", folder, strerror(errno));
    }
}

static void write_outputs(const run *r, const char *folder) {
    record files = {0};
    for (size_t i = 0; i < OUTPUTS; i++) {
        char *text;
        size_t size;
        FILE *to = allocated(open_memstream(&text, &size));
        outputs[i].write(r, to);
        add_field(&files, outputs[i].name, allocated(ferror(to) | fclose(to) ? NULL : text));
    }
    publish(folder, &files);
}

/* Anything there but a link to a run is the user's. */
static void point_latest_at(const char *folder) {
    char target[PATH_MAX] = "";
    if (readlink(LATEST_RUN, target, sizeof target - 1) < 0 ? errno != ENOENT
                                                            : !starts_with(target, "runs/")) {
        fprintf(stderr, "corobench: %s is not our link to a run, and is left as it is\n",
                LATEST_RUN);
        return;
    }
    const char *draft = format("%s/latest.draft", folder);
    if (symlink(strchr(folder, '/') + 1, draft) != 0 || rename(draft, LATEST_RUN) != 0)
        die("cannot update %s: %s", LATEST_RUN, strerror(errno));
}

void write_run_folder(const run *r) {
    const char *folder = r->options.out ? r->options.out : new_folder(r->started);
    write_outputs(r, folder);
    drawings drawn = draw(r->build_folder, folder);
    if (drawn.is_error)
        die("the results are in %s, but there are no plots and no page: %s", folder, drawn.trouble);
    if (!drawn.trouble)
        publish(folder, &drawn.files);
    if (!r->options.out)
        point_latest_at(folder);
    bool printed_all = r->options.print_all || !r->cases.count;
    const char *hint = printed_all ? "" : " PRINT_ALL=1 (--print-all) prints more tables.";
    fputc('\n', stdout);
    if (drawn.trouble)
        print_folded("Left out: ", format("the plots and the page: %s", drawn.trouble), stdout);
    print_folded("",
                 format("Written to %s; open %s there.%s", folder,
                        drawn.trouble ? "results.md" : "index.html", hint),
                 stdout);
}

void redraw_run(const run *r, const char *stored) {
    bool is_folder = access(format("%s/.", stored), F_OK) == 0;
    const char *results = is_folder ? format("%s/results.json", stored) : stored;
    const char *folder = r->options.out ? r->options.out : folder_of(results);
    drawings drawn = draw(r->build_folder, results);
    if (drawn.trouble)
        die("no plots and no page: %s", drawn.trouble);
    if (is_our_file(folder, "results.json") &&
        !same(read_file(format("%s/results.json", folder)), read_file(results)))
        die("%s holds another run, whose page and plots these would replace. Name another folder "
            "with --out (OUT= to make)",
            folder);
    publish(folder, &drawn.files);
    printf("Drew %s/index.html\n", folder);
}
