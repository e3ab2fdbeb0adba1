/* The builds and the allocators that probes are repeated with, and those that cannot be had. */
#include "parts.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SECONDS_TO_LOAD = 30 };

static const struct {
    const char *name, *library, *package;
} well_known[] = {
    {"jemalloc", "libjemalloc.so.2", "libjemalloc2"},
    {"tcmalloc", "libtcmalloc_minimal.so.4", "libtcmalloc-minimal4"},
    {"mimalloc", "libmimalloc.so.2", "libmimalloc2.0"},
};

static bool ends_with(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) && same(text + strlen(text) - strlen(suffix), suffix);
}

typedef struct {
    setting setting;
    const char *error; /* why it could not be built, or NULL */
} recorded;

typedef LIST(recorded) recordings;

/* The extra probers that mk/goals/probers.mk made, or tried to. */
static recordings read_records(const backend *b, const char *prefix) {
    recordings found = {0};
    struct dirent **entries;
    int count = scandir(b->folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        if (!starts_with(file, prefix) || !ends_with(file, ".info"))
            continue;
        const char *info = read_file(format("%s/%s", b->folder, file));
        setting made = {.name = value_after(info, "name="),
                        .program = format("%.*s", (int)(strlen(file) - strlen(".info")), file),
                        .inlines = value_after(info, "inlines=") != NULL};
        if (made.name)
            LIST_ADD(found, NEW(recorded, made, value_after(info, "error=")));
    }
    return found;
}

void find_builds(survey *all, subject *s) {
    LIST_ADD(s->builds, NEW(setting, .name = "with your flags", .program = "prober"));
    recordings built = read_records(s->backend, "prober-build-");
    LIST_FOR_EACH (build, built) {
        if (build->error)
            add_remark(&all->missing_builds,
                       format("the thread-local probes %s, which did not build (%s)",
                              build->setting.name, build->error),
                       s->backend->name);
        else
            LIST_ADD(s->builds, &build->setting);
    }
}

/* Each of these returns NULL once the subject has the allocator, or else why it cannot. */

static const char *try_allocator(subject *s, setting how) {
    outcome answer = ask_prober(s->backend, &how, WORDS("describe"), SECONDS_TO_LOAD);
    if (!succeeded(answer))
        return format("a program that uses it %s", describe_failure(answer));
    if (!malloc_is_in_use(&how, answer.out))
        return how.preload && *answer.err ? "it cannot be loaded into that program"
                                          : "it does not replace malloc and free";
    LIST_ADD(s->allocators, (setting *)copy_of(&how, sizeof how));
    return NULL;
}

static const char *preload(subject *s, const char *name, const char *library) {
    if (s->backend->emulator)
        return "nothing is preloaded under an emulator";
    return try_allocator(
        s, (setting){.name = name, .program = "prober", .preload = library, .malloc = library});
}

static const char *use_linked(subject *s, const char *archive) {
    recordings linked = read_records(s->backend, "prober-linked-");
    LIST_FOR_EACH (candidate, linked) {
        if (!same(candidate->setting.name, archive))
            continue;
        candidate->setting.malloc = "(linked)";
        return candidate->error ? format("it does not link (%s)", candidate->error)
                                : try_allocator(s, candidate->setting);
    }
    return "it has not been linked in: give it to `make safety` in ALLOCATORS=";
}

static const char *use_given(subject *s, const char *file) {
    if (ends_with(file, ".a"))
        return use_linked(s, file);
    return preload(s, file, strchr(file, '/') ? file : format("./%s", file));
}

/* The user's LDLIBS may have replaced the C library's. */
static void add_default_allocator(subject *s) {
    const char *home = value_after(s->description, "malloc=");
    const char *name = same(home, "(libc)") ? value_after(s->description, "libc=")
                                            : "the malloc that your flags link";
    LIST_ADD(s->allocators, NEW(setting, .name = name, .program = "prober", .malloc = home));
}

/* Whether any subject can load it. */
static bool offer_well_known(subjects ready, const char *name, const char *library) {
    subjects unable = {0};
    LIST_FOR_EACH (s, ready)
        if (preload(s, name, library))
            LIST_ADD(unable, s);
    if (unable.count == ready.count)
        return false;
    LIST_FOR_EACH (s, unable)
        LIST_ADD(s->unloadable, name);
    return true;
}

static void offer_given(survey *all, subjects ready, const char *file) {
    bool archive = ends_with(file, ".a");
    if (!archive && !ends_with(file, ".so") && !strstr(basename(file), ".so."))
        die("the allocator %s is neither a .so nor a .a file", file);
    if (access(file, R_OK) != 0)
        die("cannot read the allocator %s: %s", file, strerror(errno));
    if (!archive && strpbrk(file, " :"))
        die("cannot preload %s: the loader takes no space or colon in a path", file);
    const char *first_reason = NULL;
    bool used = false;
    LIST_FOR_EACH (s, ready) {
        const char *reason = use_given(s, file);
        if (reason)
            add_remark(&all->missing_allocators, format("the allocator %s, as %s", file, reason),
                       s->backend->name);
        first_reason = first_reason ? first_reason : reason;
        used |= !reason;
    }
    if (!used)
        die("cannot use the allocator %s%s: %s", file,
            all->run->is_base ? " in the base build" : "", first_reason);
}

void find_allocators(survey *all) {
    words wanted = all->run->options.allocators;
    subjects ready = {0};
    LIST_FOR_EACH (s, all->subjects)
        if (s->description)
            add_default_allocator(LIST_ADD(ready, s));

    words settled = WORDS("glibc");
    for (size_t i = 0; i < sizeof well_known / sizeof *well_known; i++) {
        const char *name = LIST_ADD(settled, well_known[i].name);
        if (offer_well_known(ready, name, well_known[i].library))
            continue;
        if (contains(wanted, name))
            die("cannot use the allocator %s: it needs the package %s", name,
                well_known[i].package);
        LIST_ADD(all->absent_allocators, format("%s (package %s)", name, well_known[i].package));
    }
    LIST_FOR_EACH (s, ready)
        if (s->unloadable.count)
            add_remark(&all->missing_allocators,
                       format("the malloc probes under %s, installed for another architecture only",
                              join_in_prose(s->unloadable)),
                       s->backend->name);
    LIST_FOR_EACH (file, wanted)
        if (!contains(settled, file))
            offer_given(all, ready, LIST_ADD(settled, file));
}

static bool any_allocator_inlines(const survey *all) {
    LIST_FOR_EACH (s, all->subjects)
        LIST_FOR_EACH (how, s->allocators)
            if (how->inlines)
                return true;
    return false;
}

void report_missing_allocators(run *r) {
    const survey *all = survey_of(r);
    if (all->absent_allocators.count)
        LIST_ADD(r->left_out,
                 format("The malloc probes under %s: not installed for these backends.",
                        join_in_prose(all->absent_allocators)));
    report_remarks(r, all->missing_allocators);
    if (!any_allocator_inlines(all))
        LIST_ADD(r->left_out,
                 "The failure of an inlined malloc cache went untested: only a static allocator "
                 "built with -flto can show it. Name one in ALLOCATORS=libyours.a.");
}
