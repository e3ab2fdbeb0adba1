/* The builds and the allocators that probes are repeated with, and those that cannot be had. */
#include "parts.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name, *libraries, *package; /* the newest library first */
} well_known[] = {
    {"jemalloc", "libjemalloc.so.2", "libjemalloc2"},
    {"tcmalloc", "libtcmalloc_minimal.so.4", "libtcmalloc-minimal4"},
    {"mimalloc", "libmimalloc.so.3 libmimalloc.so.2", "libmimalloc3 or libmimalloc2.0"},
};

/* The extra probers that the build made, or tried to. */
static program_list probers_of(const run *r, const probed_backend *s, const char *kind) {
    program_list found = {0};
    LIST_FOR_EACH (p, r->programs)
        if (same(p->backend, s->backend->name) && same(field(p->built, "kind"), kind))
            LIST_ADD(found, p);
    return found;
}

void find_builds(const run *r, probed_backend *s) {
    LIST_ADD(s->builds, NEW(setting, .name = "with your flags", .prober = s->prober));
    program_list others = probers_of(r, s, "prober-build");
    LIST_FOR_EACH (other, others) {
        const char *name = field_or(other->built, "name", other->name),
                   *error = field(other->built, "error");
        if (error)
            add_remark(&r->probe_plan->missing_builds,
                       format("%s, which did not build (%s)", name, error), s->backend->name);
        else
            LIST_ADD(s->builds, NEW(setting, .name = name, .prober = other));
    }
}

/* Each of these returns NULL once the backend has the allocator, or else why it cannot. */

static const char *try_allocator(probed_backend *s, setting how) {
    outcome answer = ask_prober(&how, WORDS("describe"), DESCRIBE_SECONDS);
    if (!succeeded(answer))
        return format("a program that uses it %s", describe_failure(answer));
    if (!malloc_is_in_use(&how, read_record(answer.out)))
        return how.preload && *answer.err ? "it cannot be loaded into that program"
                                          : "it does not replace malloc and free";
    LIST_ADD(s->allocators, (setting *)copy_of(&how, sizeof how));
    return NULL;
}

static const char *preload(probed_backend *s, const char *name, const char *library) {
    if (s->backend->emulator)
        return "nothing is preloaded under an emulator";
    return try_allocator(
        s, (setting){.name = name, .prober = s->prober, .preload = library, .malloc = library});
}

static const char *use_linked(const run *r, probed_backend *s, const char *archive) {
    program_list linked = probers_of(r, s, "prober-linked");
    LIST_FOR_EACH (prober, linked) {
        const char *error = field(prober->built, "error");
        if (same(field(prober->built, "name"), archive))
            return error ? format("it does not link (%s)", error)
                         : try_allocator(s, (setting){archive, prober, .malloc = "(linked)"});
    }
    return "it has not been linked in: give it to `make safety` in ALLOCATORS=";
}

/* The user's LDLIBS may have replaced the C library's. */
static void add_default_allocator(probed_backend *s) {
    const char *source = field(s->description.head, "malloc");
    const char *name = same(source, "(libc)") ? field_or(s->description.head, "libc", "libc")
                                              : "the malloc that your flags link";
    LIST_ADD(s->allocators, NEW(setting, .name = name, .prober = s->prober, .malloc = source));
}

/* Whether any backend can load it. */
static bool offer_well_known(probed_list ready, const char *name, words libraries) {
    probed_list unable = {0};
    LIST_FOR_EACH (s, ready) {
        bool loaded = false;
        LIST_FOR_EACH (library, libraries)
            loaded = loaded || !preload(s, name, library);
        if (!loaded)
            LIST_ADD(unable, s);
    }
    if (unable.count == ready.count)
        return false;
    LIST_FOR_EACH (s, unable)
        LIST_ADD(s->unloadable, name);
    return true;
}

static void offer_given(const run *r, probed_list ready, const char *file) {
    bool archive = ends_with(file, ".a");
    if (!archive && !ends_with(file, ".so") && !strstr(file_name(file), ".so."))
        die("the allocator %s is neither a .so nor a .a file", file);
    if (access(file, R_OK) != 0)
        die("cannot read the allocator %s: %s", file, strerror(errno));
    if (!archive && strpbrk(file, " :"))
        die("cannot preload %s: the loader takes no space or colon in a path", file);
    const char *first_reason = NULL;
    bool used = false;
    LIST_FOR_EACH (s, ready) {
        const char *reason =
            archive ? use_linked(r, s, file) : preload(s, file, explicit_path(file));
        if (reason)
            add_remark(&r->probe_plan->missing_allocators, format("under %s, as %s", file, reason),
                       s->backend->name);
        first_reason = first_reason ? first_reason : reason;
        used |= !reason;
    }
    if (!used)
        die("cannot use the allocator %s%s: %s", file, r->is_base ? " in the base build" : "",
            first_reason);
}

void find_allocators(const run *r) {
    probe_plan *plan = r->probe_plan;
    words wanted = r->options.allocators;
    probed_list ready = {0};
    LIST_FOR_EACH (s, plan->backends)
        if (s->description.head)
            add_default_allocator(LIST_ADD(ready, s));

    words settled = WORDS("glibc");
    for (size_t i = 0; i < sizeof well_known / sizeof *well_known; i++) {
        const char *name = LIST_ADD(settled, well_known[i].name);
        if (offer_well_known(ready, name, split(well_known[i].libraries, ' ')))
            continue;
        if (contains(wanted, name))
            die("cannot use the allocator %s: it needs the package %s", name,
                well_known[i].package);
        LIST_ADD(plan->absent_allocators, format("%s (package %s)", name, well_known[i].package));
    }
    LIST_FOR_EACH (s, ready)
        if (s->unloadable.count)
            add_remark(&plan->missing_allocators,
                       format("under %s, installed for another architecture only",
                              join_in_prose(s->unloadable)),
                       s->backend->name);
    LIST_FOR_EACH (file, wanted)
        if (!contains(settled, file))
            offer_given(r, ready, LIST_ADD(settled, file));
}

static bool any_allocator_inlines(const probe_plan *plan) {
    LIST_FOR_EACH (s, plan->backends)
        LIST_FOR_EACH (how, s->allocators)
            if (field(how->prober->built, "inlines"))
                return true;
    return false;
}

/* The probes that some backend could run, and that say this of themselves. */
static words probes_that_say(const run *r, const char *key, const char *value) {
    words names = {0};
    LIST_FOR_EACH (p, r->probes)
        LIST_FOR_EACH (s, r->probe_plan->backends)
            if (same(field(declared(s, p), key), value) &&
                !same(field(declared(s, p), "status"), "n/a"))
                add_once(&names, p->name);
    return names;
}

static void report_missing(run *r, words probes, remarks missing) {
    LIST_FOR_EACH (what, missing)
        if (probes.count)
            LIST_ADD(r->left_out, format("On %s: %s %s.", join_in_prose(what->names),
                                         join_in_prose(probes), what->text));
}

void report_missing_settings(run *r) {
    const probe_plan *plan = r->probe_plan;
    words allocating = probes_that_say(r, "repeat", "allocators");
    words needing_inlining = probes_that_say(r, "needs-inlined-malloc", "yes");
    report_missing(r, probes_that_say(r, "repeat", "builds"), plan->missing_builds);
    report_missing(r, allocating, plan->missing_allocators);
    if (allocating.count && plan->absent_allocators.count)
        LIST_ADD(r->left_out,
                 format("%s under %s: not installed for these backends.", join_in_prose(allocating),
                        join_in_prose(plan->absent_allocators)));
    if (needing_inlining.count && !any_allocator_inlines(plan))
        LIST_ADD(r->left_out,
                 format("The failure that %s looks for went untested: only a static allocator "
                        "built with -flto can show it. Name one in ALLOCATORS=libyours.a.",
                        join_in_prose(needing_inlining)));
}
