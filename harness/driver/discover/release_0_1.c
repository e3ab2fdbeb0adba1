#include "release_0_1.h"
#include "run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Its `info` files hold what the manifest now does, under the same keys. */
static void list_program(records *all, const char *folder, const char *name, const char *kind,
                         const char *backend) {
    const char *own_info = read_file(format("%s/%s.info", folder, name));
    if (!own_info && access(format("%s/%s", folder, name), X_OK) != 0)
        return;
    record *entry =
        LIST_ADD(*all, read_record(format("%s\n%s", read_file(format("%s/info", folder)),
                                          own_info ? own_info : "")));
    add_field(entry, "program", name);
    add_field(entry, "kind", kind);
    add_field(entry, "for", backend);
    add_field(entry, "release", "0.1");
}

records manifest_of_0_1(const char *folder) {
    records all = {0};
    if (!read_file(format("%s/info", folder)))
        return all;
    list_program(&all, folder, "baselines", "baselines", NULL);
    words backends = files_in(format("%s/backends", folder));
    LIST_FOR_EACH (backend, backends) {
        const char *own = format("%s/backends/%s", folder, backend);
        record *entry = LIST_ADD(all, read_record(read_file(format("%s/info", own))));
        add_field(entry, "backend", backend);
        add_field(entry, "error", read_file(format("%s/broken", own)) ? "see make's output" : NULL);
        words kinds = WORDS("worker", "conformance", "prober", "prober-build", "prober-linked");
        words files = files_in(own);
        LIST_FOR_EACH (kind, kinds)
            LIST_FOR_EACH (file, files) {
                bool numbered =
                    strchr(kind, '-') && starts_with(file, kind) && ends_with(file, ".info");
                if (numbered || same(file, kind))
                    list_program(&all, folder,
                                 format("backends/%s/%.*s", backend, (int)strcspn(file, "."), file),
                                 kind, backend);
            }
    }
    return all;
}

/* It had no kernel-thread: that was what not being on the resumer's thread meant. */
static const char *head_record(const char *mask) {
    unsigned has = (unsigned)strtoul(mask, NULL, 10);
    has |= has & CORO_SAME_THREAD ? 0 : CORO_KERNEL_THREAD;
    return format("protocol=1\ncapabilities=%s\n", join(capability_names(has), " "));
}

static const char *probers_line(const char *line) {
    const char *value = strchrnul(line, '=');
    return starts_with(line, "probe=")             ? format("\n%s", line)
           : starts_with(line, "capabilities=")    ? head_record(value + 1)
           : starts_with(line, "n/a=") && value[1] ? format("status=n/a\nreason%s", value)
                                                   : line;
}

/* Fields were separated by tabs. Its workers checked their own answers, and gave figures per unit.
 */
static const char *workers_line(const char *line, double count) {
    enum { DEFAULT = 1, HEADLINE = 2, LARGE = 32 };
    words pieces = split(line, '\t');
    while (pieces.count < 7)
        LIST_ADD(pieces, "");
    const char **f = pieces.items;
    long flags = strtol(f[3], NULL, 10);
    if (same(f[0], "case"))
        return format("\ncase=%s\ndefault=%s\nheadline=%s\nlarge=%s\nmemory-unit=%s\nreads-file="
                      "yes\nknows-answer=yes",
                      f[1], flags & DEFAULT ? "yes" : "", flags & HEADLINE ? "yes" : "",
                      flags & LARGE ? "yes" : "", f[5]);
    if (same(f[0], "cell"))
        return format("\nentry=%s\nstrategy=%s\nstatus=%s\nreason=%s\n\n%s", f[1], f[2], f[4], f[5],
                      head_record(f[6]));
    if (same(f[0], "sample"))
        return format("answer=0\nwarm-up-answer=0\nns=%f\ncpu-ns=%f\ncontext-switches=%f\nbytes=%s",
                      count * strtod(f[2], NULL), count * strtod(f[3], NULL),
                      count * strtod(f[4], NULL), f[5]);
    return contains(WORDS("skipped", "rejected", "failed"), f[0])
               ? format("status=%s\nreason=%s", f[0], f[1])
               : "";
}

outcome run_program_of_0_1(const program *p, command request) {
    const char *verb = request.argv.count ? request.argv.items[0] : "";
    if (same(verb, "inspect") || same(verb, "expect"))
        return (outcome){.how = EXITED, .out = "answer=0", .err = ""};
    const record *asked = read_record(join(request.argv, "\n"));
    if (same(verb, "sample")) {
        LIST_FOR_EACH (word, request.argv)
            if (starts_with(word, "file="))
                LIST_ADD(request.environment, format("COROBENCH_XML%s", strchr(word, '=')));
        request.argv = WORDS(verb, request.argv.items[1], field_or(asked, "strategy", "-"),
                             field(asked, "count"), field(asked, "seed"), "0");
    }
    outcome result = run_program(&(program){.path = p->path, .emulator = p->emulator}, request);
    const char *kind = field_or(p->built, "kind", "");
    if (same(kind, "conformance"))
        return result;
    words lines = split(result.out, '\n'), translated = {0};
    LIST_FOR_EACH (line, lines)
        LIST_ADD(translated, starts_with(kind, "prober")
                                 ? probers_line(line)
                                 : workers_line(line, field_number(asked, "count", 0)));
    LIST_ADD(translated, "\nprotocol=1"); /* for a worker that enters nothing */
    result.out = join(translated, "\n");
    return result;
}
