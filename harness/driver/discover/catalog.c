#include "catalog.h"
#include "../../worker/case_flags.h"
#include "contract.h"
#include "util/process.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DESCRIBE_SECONDS = 20 };

const char *own_home(void) {
    char *path = realpath("/proc/self/exe", NULL);
    if (!path)
        die("cannot find this program's folder: %s", strerror(errno));
    *strrchr(path, '/') = '\0';
    return path;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static words backend_names(const char *home) {
    struct dirent **entries;
    int count = scandir(format("%s/backends", home), &entries, is_visible, alphasort);
    if (count < 0)
        die("%s is not a build folder of corobench: %s", home, strerror(errno));
    words names = {0};
    for (int i = 0; i < count; i++)
        LIST_ADD(names, entries[i]->d_name);
    return names;
}

/* A run is for sharing, and a folder's name may be a person's. */
static const char *without_folders(const char *line) {
    words pieces = split(line, ' '), kept = {0};
    LIST_FOR_EACH (piece, pieces)
        LIST_ADD(kept, strchr(piece, '/') ? strrchr(piece, '/') + 1 : piece);
    return join(kept, " ");
}

static const char *first_error(const char *log) {
    words lines = split(log, '\n');
    LIST_FOR_EACH (line, lines)
        if (strcasestr(line, "error") || strstr(line, "undefined") || strstr(line, "***"))
            return without_folders(line);
    return "see make's output";
}

static backend *read_backend(const char *home, const char *name) {
    const char *folder = format("%s/backends/%s", home, name);
    const char *info = read_file(format("%s/info", folder));
    const char *errors = read_file(format("%s/broken", folder));
    const char *about = value_after(info, "about="), *worker = format("%s/worker", folder);
    backend *b =
        NEW(backend, .name = name, .about = about ? about : "", .folder = folder,
            .worker = access(worker, X_OK) == 0 ? worker : NULL,
            .emulator = value_after(info, "emulator="), .native = value_after(info, "native="),
            .other_abi = value_after(info, "abi="), .reason = value_after(info, "unavailable="));
    b->status = errors ? STATUS_FAILED : b->reason ? STATUS_SKIPPED : STATUS_OK;
    if (errors)
        b->reason = format("does not build: %.200s", first_error(errors));
    return b;
}

void find_backends(run *r) {
    const options *o = &r->options;
    words names = backend_names(r->home);
    LIST_FOR_EACH (name, names)
        if (!o->backends.count || contains(o->backends, name) || same(o->against, name))
            LIST_ADD(r->backends, read_backend(r->home, name));
}

void check_backend_names(const run *r) {
    words known = backend_names(r->home), wanted = split(join(r->options.backends, ","), ',');
    if (r->options.against)
        LIST_ADD(wanted, r->options.against);
    LIST_FOR_EACH (name, wanted)
        if (!contains(known, name))
            die("no backend is named %s; there are: %s", name, join(known, " "));
    const backend *unit = r->options.against ? read_backend(r->home, r->options.against) : NULL;
    if (unit && (unit->emulator || unit->status == STATUS_SKIPPED))
        die("no ratios can be taken against %s, which is not timed here: %s", unit->name,
            unit->reason ? unit->reason : "it runs only under emulation");
}

/* NULL for an empty field, and for one that an older worker does not give. */
static const char *field(words record, size_t index) {
    return index < record.count && *record.items[index] ? record.items[index] : NULL;
}

static long number_field(words record, size_t index) {
    return field(record, index) ? strtol(field(record, index), NULL, 10) : 0;
}

/* Keeps the cases in their workloads' order, and within one in the order given. */
static void add_case(run *r, words record) {
    const char *name = field(record, 1);
    int order = (int)number_field(record, 2);
    bench_case *added =
        NEW(bench_case, .name = name, .family = split(name, '/').items[0],
            .order = order ? order : INT_MAX, .flags = (unsigned)number_field(record, 3),
            .unit = field(record, 4) ? field(record, 4) : "unit", .memory_unit = field(record, 5),
            .series = field(record, 6), .x = (double)number_field(record, 7),
            .expresses = field(record, 8), .serves = field(record, 9),
            .about = field(record, 10) ? field(record, 10) : "");
    LIST_ADD(r->cases, added);
    bench_case **at = &r->cases.items[r->cases.count - 1];
    for (; at > r->cases.items && at[-1]->order > added->order; at--)
        at[0] = at[-1];
    *at = added;
}

static void add_cell(run *r, words record, backend *b, const char *worker) {
    if (!b && (b = find_backend(r, field(record, 2))) && !b->baseline)
        die("the backend %s has a baseline's name; rename its folder", b->name);
    if (!b)
        b = LIST_ADD(r->backends,
                     NEW(backend, .name = field(record, 2), .baseline = true,
                         .about = field(record, 3) ? field(record, 3) : "", .worker = worker));
    b->capabilities = (unsigned)number_field(record, 6);
    const char *said = field(record, 4);
    status s = same(said, "ok") ? STATUS_OK : same(said, "n/a") ? STATUS_NA : STATUS_SKIPPED;
    LIST_ADD(find_case(r, field(record, 1))->cells,
             NEW(cell, .backend = b, .status = s, .reason = field(record, 5), .bytes = -1));
}

/* `b` is NULL for the baselines' worker. Returns what went wrong, or NULL. */
static const char *read_description(run *r, const char *worker, backend *b) {
    outcome result = run_command((command){WORDS(worker, "describe"), .seconds = DESCRIBE_SECONDS});
    if (!succeeded(result))
        return describe_failure(result);
    words lines = split(result.out, '\n');
    LIST_FOR_EACH (line, lines) {
        words record = split(line, '\t');
        if (!field(record, 1))
            continue;
        bool known = find_case(r, field(record, 1));
        if (same(field(record, 0), "case") && !known)
            add_case(r, record);
        else if (same(field(record, 0), "cell") && known && !b == !!field(record, 2))
            add_cell(r, record, b, worker);
    }
    return NULL;
}

void exclude_backend(run *r, backend *b, status why, const char *reason) {
    b->status = why;
    b->reason = reason;
    LIST_FOR_EACH (c, r->cases) {
        cell *own = find_cell(c, b->name);
        if (!own)
            own = LIST_ADD(c->cells, NEW(cell, .backend = b, .bytes = -1));
        if (own->status == STATUS_OK) {
            own->status = why;
            own->reason = reason;
        }
    }
}

void find_cases(run *r) {
    LIST_FOR_EACH (b, r->backends) {
        if (b->status != STATUS_OK || b->emulator)
            continue;
        const char *trouble = b->worker ? read_description(r, b->worker, b) : NULL;
        if (trouble || !b->worker) {
            b->status = trouble ? STATUS_FAILED : STATUS_SKIPPED;
            b->reason = trouble ? format("its worker %s", trouble) : "its worker is not built";
        }
    }
    const char *trouble = read_description(r, format("%s/baselines", r->home), NULL);
    if (trouble)
        die("the baselines' worker in %s %s; run make first", r->home, trouble);
    LIST_FOR_EACH (b, r->backends)
        if (b->status != STATUS_OK)
            exclude_backend(r, b, b->status, b->reason);
}

bool is_chosen(const options *o, const bench_case *c) {
    bool usual = o->full || c->flags & CASE_DEFAULT;
    if (o->workloads.count)
        return contains(o->workloads, c->name) || (usual && contains(o->workloads, c->family));
    return o->quick ? c->flags & CASE_HEADLINE : usual;
}

static void check_workload_name(const run *r, const char *name) {
    words families = {0}, siblings = {0};
    LIST_FOR_EACH (c, r->cases) {
        if (same(c->name, name) || same(c->family, name))
            return;
        if (!contains(families, c->family))
            LIST_ADD(families, c->family);
        if (starts_with(name, format("%s/", c->family)))
            LIST_ADD(siblings, c->name);
    }
    die("no workload is named %s; there are: %s", name,
        join(siblings.count ? siblings : families, " "));
}

/* A workload that marks none of its cases as the usual ones means all of them. */
static void default_unmarked_workloads(run *r) {
    words marked = {0};
    LIST_FOR_EACH (c, r->cases)
        if (c->flags & CASE_DEFAULT)
            LIST_ADD(marked, c->family);
    LIST_FOR_EACH (c, r->cases)
        if (!contains(marked, c->family))
            c->flags |= CASE_DEFAULT;
}

void choose_cases(run *r) {
    LIST_FOR_EACH (name, r->options.workloads)
        check_workload_name(r, name);
    default_unmarked_workloads(r);
    size_t kept = 0;
    for (size_t i = 0; i < r->cases.count; i++)
        if (is_chosen(&r->options, r->cases.items[i]))
            r->cases.items[kept++] = r->cases.items[i];
    r->cases.count = kept;
}

static bool can_be_timed(const backend *b) {
    return !b->baseline && !b->emulator && b->status == STATUS_OK;
}

/* The paper's threads were POSIX threads, so `pthread` speaks for them where it is present. */
void choose_sides(run *r) {
    backend *coroutines = NULL;
    LIST_FOR_EACH (b, r->backends) {
        if (!can_be_timed(b))
            continue;
        if (!(b->capabilities & CORO_SAME_THREAD))
            r->threads = !r->threads || same(b->name, "pthread") ? b : r->threads;
        else if (!coroutines || b->native)
            coroutines = b;
    }
    r->against = r->options.against ? find_backend(r, r->options.against)
                 : coroutines       ? coroutines
                                    : r->threads;
}
