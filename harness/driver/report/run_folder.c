#include "run_folder.h"
#include "outputs.h"
#include "scripts.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUNS "results/runs"

static void make_folders(const char *path) {
    char *partial = format("%s/", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
            die("cannot make the folder %s: %s", partial, strerror(errno));
        *slash = '/';
    }
}

static bool exists(const char *folder, const char *name) {
    return access(format("%s/%s", folder, name), F_OK) == 0;
}

void check_run_folder(const options *o) {
    const char *folder = o->out ? o->out : RUNS;
    if (!*folder)
        die("--out needs the name of a folder");
    make_folders(folder);
    if (access(format("%s/.", folder), W_OK) != 0)
        die("cannot write in %s: %s", folder, strerror(errno));
    bool has_our_names = exists(folder, "index.html") || exists(folder, "plots") ||
                         exists(folder, "results.md") || exists(folder, "results.csv") ||
                         exists(folder, "results.json") || exists(folder, "benchmark.json");
    const char *earlier = read_file(format("%s/results.json", folder));
    if (has_our_names && !(earlier && strstr(earlier, "\"paper_ratio\"")))
        die("%s holds files that a run would overwrite, and is not an earlier run", folder);
}

static const char *new_folder(const char *started) {
    char *name = format("%s", started);
    for (char *colon; (colon = strchr(name, ':'));) /* which scp and Windows cannot take */
        *colon = '-';
    for (int attempt = 1;; attempt++) {
        const char *folder =
            attempt == 1 ? format(RUNS "/%s", name) : format(RUNS "/%s-%d", name, attempt);
        if (mkdir(folder, 0777) == 0)
            return folder;
        if (errno != EEXIST)
            die("cannot make the folder %s: %s", folder, strerror(errno));
    }
}

/* Left from an earlier run in the same folder, they would show its figures. */
static void remove_drawings(const char *folder) {
    unlink(format("%s/index.html", folder));
    DIR *plots = opendir(format("%s/plots", folder));
    for (struct dirent *entry; plots && (entry = readdir(plots));)
        if (same(strrchr(entry->d_name, '.'), ".svg"))
            unlinkat(dirfd(plots), entry->d_name, 0);
    if (plots)
        closedir(plots);
}

/* All are written before any takes its name, so a full disk spoils no earlier run. */
static void write_files(const run *r, const char *folder) {
    static const struct {
        const char *name;
        void (*write)(const run *, FILE *);
    } files[] = {{"results.md", write_markdown},
                 {"results.csv", write_csv},
                 {"benchmark.json", write_google_benchmark},
                 {"results.json", write_results_json}};
    enum { COUNT = sizeof files / sizeof *files };
    const char *drafts[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        drafts[i] = format("%s/.%s.draft", folder, files[i].name);
        FILE *to = fopen(drafts[i], "we");
        if (to)
            files[i].write(r, to);
        if (!to || ferror(to) | fclose(to))
            die("cannot write %s/%s: %s", folder, files[i].name, strerror(errno));
    }
    remove_drawings(folder);
    for (size_t i = 0; i < COUNT; i++)
        if (rename(drafts[i], format("%s/%s", folder, files[i].name)) != 0)
            die("cannot write %s/%s: %s", folder, files[i].name, strerror(errno));
}

static void point_latest_at(const char *folder) {
    const char *draft = format("%s.%d", LATEST_RUN, (int)getpid());
    if (symlink(strchr(folder, '/') + 1, draft) != 0 || rename(draft, LATEST_RUN) != 0)
        fprintf(stderr, "corobench: cannot update %s: %s\n", LATEST_RUN, strerror(errno));
    unlink(draft);
}

void write_run_folder(const run *r) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before); /* an interrupt waits the moment that this takes */
    const char *folder = r->options.out ? r->options.out : new_folder(r->started);
    write_files(r, folder);
    sigprocmask(SIG_SETMASK, &before, NULL);

    const char *trouble = draw_report(r->home, folder);
    if (!r->options.out)
        point_latest_at(folder);
    fputc('\n', stdout);
    if (trouble)
        print_folded("Left out: ", format("the plots and the page: %s", trouble), stdout);
    print_folded("", format("Written to %s%s", folder, trouble ? "" : "; open index.html there."),
                 stdout);
}
