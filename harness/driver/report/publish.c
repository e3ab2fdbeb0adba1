#include "publish.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* How each file starts, and something further on. Release 0.1 wrote the same. */
static const struct {
    const char *name, *start, *later;
} signatures[] = {
    {"results.json", "{", "\"paper_ratio\""},
    {"results.md", "# corobench, ", "Z\n\nOn "},
    {"results.csv", "workload,backend,status,unit,ns,ns_low,ns_high,against,", ""},
    {"benchmark.json", "{", "\"executable\": \"corobench\""},
    {"index.html", "<!DOCTYPE html>\n", "</style></head><body>\n<header><h1>corobench</h1>"},
};

/* Release 0.1 did not write a plot's name into it, but its title follows from the name. */
static const char *title_in_0_1(const char *plot) {
    return same(plot, "ladder")             ? "The ladder: "
           : same(plot, "sweep")            ? "Threads:coroutines by work per item<"
           : same(plot, "safety")           ? "The safety matrix<"
           : starts_with(plot, "live-")     ? format("%s: time and memory", strchr(plot, '-') + 1)
           : starts_with(plot, "workload-") ? format("Times in %s<", strchr(plot, '-') + 1)
                                            : NULL;
}

/* A copy under another name is the user's. */
static bool is_our_plot(const char *name, const char *text) {
    const char *file = file_name(name), *plot = format("%.*s", (int)(strlen(file) - 4), file);
    const char *title = title_in_0_1(plot);
    return starts_with(text, "<svg ") &&
           (strstr(text, format(" data-corobench=\"%s\"", plot)) ||
            (title &&
             strstr(text, format("role=\"img\" stroke-linejoin=\"round\"><title>%s", title))));
}

bool is_our_file(const char *folder, const char *name) {
    const char *path = format("%s/%s", folder, name);
    struct stat status;
    const char *text =
        lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? read_file(path) : NULL;
    if (!text)
        return false;
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++)
        if (same(name, signatures[i].name))
            return starts_with(text, signatures[i].start) && strstr(text, signatures[i].later);
    return ends_with(name, ".svg") && is_our_plot(name, text);
}

void check_replaceable(const char *folder, const char *name) {
    struct stat status;
    if (lstat(format("%s/%s", folder, name), &status) == 0 && !is_our_file(folder, name))
        die("%s/%s was not made by corobench, and would be overwritten. Move it, or name another "
            "folder with --out (OUT= to make)",
            folder, name);
}

void make_folder(const char *path) {
    char *partial = format("%s/", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
            die("cannot make the folder %s: %s", partial, strerror(errno));
        *slash = '/';
    }
    if (access(format("%s/.", path), W_OK) != 0)
        die("cannot write in %s: %s", path, strerror(errno));
}

__attribute__((noreturn)) static void give_up(words drafts, const char *path) {
    const char *cause = strerror(errno);
    LIST_FOR_EACH (draft, drafts)
        unlink(draft);
    die("cannot write %s: %s", path, cause);
}

static void write_draft(words *drafts, const char *path, const char *text) {
    FILE *to = NULL;
    const char *draft = NULL;
    for (int attempt = 0; !to; attempt++) {
        draft = format("%s.%d-%d.draft", path, (int)getpid(), attempt);
        to = fopen(draft, "wxe");
        if (!to && errno != EEXIST)
            give_up(*drafts, path);
    }
    LIST_ADD(*drafts, draft);
    if (fputs(text, to) == EOF || fclose(to) != 0)
        give_up(*drafts, path);
}

static void remove_stale_drawings(const char *folder, words fresh) {
    words drawings = WORDS("index.html"), plots = files_in(format("%s/plots", folder));
    LIST_FOR_EACH (plot, plots)
        if (ends_with(plot, ".svg"))
            LIST_ADD(drawings, format("plots/%s", plot));
    LIST_FOR_EACH (name, drawings)
        if (!contains(fresh, name) && is_our_file(folder, name) &&
            unlink(format("%s/%s", folder, name)) != 0)
            die("cannot remove %s/%s, which shows an earlier run: %s", folder, name,
                strerror(errno));
}

/* All are written before any takes its name, so a full disk spoils no earlier run. */
void publish(const char *folder, const record *files) {
    words paths = {0}, drafts = {0};
    LIST_FOR_EACH (name, files->keys) {
        check_replaceable(folder, name);
        LIST_ADD(paths, format("%s/%s", folder, name));
    }
    LIST_FOR_EACH (path, paths)
        make_folder(folder_of(path));
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before); /* an interrupt waits the moment that this takes */
    for (size_t i = 0; i < paths.count; i++)
        write_draft(&drafts, paths.items[i], files->values.items[i]);
    for (size_t i = 0; i < paths.count; i++)
        if (rename(drafts.items[i], paths.items[i]) != 0)
            give_up(drafts, paths.items[i]);
    remove_stale_drawings(folder, files->keys);
    sigprocmask(SIG_SETMASK, &before, NULL);
}
