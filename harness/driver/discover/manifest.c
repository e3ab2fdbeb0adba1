#include "manifest.h"
#include "release_0_1.h"
#include "util/remarks.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *own_build_folder(void) {
    char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        die("cannot find this program's folder: %s", strerror(errno));
    return folder_of(path);
}

static records read_manifest(const run *r) {
    const char *folder = r->build_folder;
    records all = read_records(read_file(format("%s/programs.manifest", folder)));
    if (!all.count && r->is_base)
        all = manifest_of_0_1(folder);
    if (!all.count)
        die("%s is not a build folder, or its build did not finish: it has no programs.manifest. "
            "Run `make BUILD=%s`",
            folder, folder);
    return all;
}

words backend_names(const run *r) {
    words names = {0};
    records all = read_manifest(r);
    LIST_FOR_EACH (entry, all)
        if (field(entry, "backend"))
            LIST_ADD(names, field(entry, "backend"));
    return names;
}

static void add_backend(run *r, const record *entry) {
    const char *error = field(entry, "error"), *unavailable = field(entry, "unavailable");
    LIST_ADD(r->strategies,
             NEW(strategy, .name = field(entry, "backend"), .about = field_or(entry, "about", ""),
                 .role = field(entry, "role"), .style = field_words(entry, "style"),
                 .emulator = field(entry, "emulator"), .native = field(entry, "native"),
                 .variant = field(entry, "variant"), .other_abi = field(entry, "abi"),
                 .status = error         ? STATUS_FAILED
                           : unavailable ? STATUS_SKIPPED
                                         : STATUS_OK,
                 .reason = error ? format("does not build: %.200s", error) : unavailable));
}

static void add_program(run *r, const record *entry) {
    const char *name = field(entry, "program"), *backend = field(entry, "for");
    const strategy *owner = find_strategy(r, backend);
    if (owner || !backend)
        LIST_ADD(r->programs,
                 NEW(program, .name = name, .path = format("%s/%s", r->build_folder, name),
                     .backend = backend, .emulator = owner ? owner->emulator : NULL, .built = entry,
                     .is_from_0_1 = same(field(entry, "release"), "0.1")));
}

void find_backends(run *r) {
    const options *o = &r->options;
    records all = read_manifest(r);
    LIST_FOR_EACH (entry, all) {
        const char *name = field(entry, "backend");
        if (name && (!o->backends.count || contains(o->backends, name) || same(o->against, name)))
            add_backend(r, entry);
        else if (field(entry, "program"))
            add_program(r, entry);
    }
}

words sources_left_out(const run *r) {
    remarks missing = {0};
    LIST_FOR_EACH (p, r->programs) {
        words sources = field_words(p->built, "left_out");
        if (p->has_run && sources.count)
            add_remark(
                &missing,
                format("%s, as C++ does not build there (package g++)", join_in_prose(sources)),
                p->backend ? p->backend : "the baselines");
    }
    words sentences = {0};
    list_remarks(&sentences, missing);
    return sentences;
}

void refuse_name(const run *r, const char *kind, const char *name, words known) {
    words lines = WORDS(format("no %s is named %s; there are: %s", kind, name, join(known, " ")));
    LIST_ADD_ALL(lines, sources_left_out(r));
    const program *baselines = find_program(r, NULL, "baselines");
    if (baselines && field(baselines->built, "first_table_only"))
        LIST_ADD(lines, "most workloads, as the last build was for QUICK=1. Run make.");
    die("%s", join(lines, "\nLeft out: "));
}
