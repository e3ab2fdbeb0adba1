#include "report.h"
#include "util/json.h"

#include <inttypes.h>

static size_t count_warnings(warnings all, const file *in, bool ignored) {
    size_t count = 0;
    LIST_FOR_EACH (w, all)
        count += (!in || w->place.file == in) && w->is_ignored == ignored;
    return count;
}

int exit_status(const program *p, warnings all) {
    LIST_FOR_EACH (in, p->files)
        if (in->problem)
            return EXIT_ERROR;
    return count_warnings(all, NULL, false) != 0;
}

/* The C and C++ runtimes, and the switching libraries whose functions are known by name. */
static bool is_known_library(const char *name) {
    static const char *const prefixes[] = {
        "libc.",      "libm.",         "libdl.",           "librt.",        "libpthread.",
        "ld-linux",   "libgcc_s.",     "libc++",           "libstdc++.",    "libunwind.",
        "libatomic.", "libcorobench-", "libboost_context", "libboost_fiber"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return false;
}

static words unread_libraries(const program *p, const file *in) {
    words unread = {0};
    LIST_FOR_EACH (name, in->image.libraries) {
        bool is_read = is_known_library(name);
        LIST_FOR_EACH (other, p->files)
            is_read |= starts_with(file_name(other->image.path), file_name(name)) ||
                       same(other->image.soname, name);
        if (!is_read)
            LIST_ADD(unread, name);
    }
    return unread;
}

static const char *counted(size_t count, const char *one, const char *many) {
    return format("%zu %s", count, count == 1 ? one : many);
}

static void print_line(place at, const char *level, const char *text) {
    puts(printable(format("%s: %s: %s", place_text(at), level, text)));
}

static void print_warning(const warning *w) {
    print_line(w->place, "warning", format("in %s, %s [%s]", w->place.function, w->text, w->tag));
    LIST_FOR_EACH (n, w->notes)
        print_line(n->place, "note", n->text);
    print_line(w->place, "note",
               format("%s: %s",
                      w->needs_move ? "this matters only if coroutines move between threads. Cure"
                                    : "this matters even if no coroutine moves. Cure",
                      w->cure));
}

static void print_verdict(const program *p, const file *in, warnings all) {
    const char *path = printable(in->image.path);
    size_t found = count_warnings(all, in, false), ignored = count_warnings(all, in, true);
    if (in->problem) {
        fflush(stdout);
        fprintf(stderr, "corobench: cannot check %s: %s\n", path, printable(in->problem));
        return;
    }
    printf("%s: %s%s in %s that may switch\n", path,
           found ? counted(found, "finding", "findings") : "no findings",
           ignored ? format(" (and %zu ignored)", ignored) : "",
           counted(in->switching_functions, "function", "functions"));
    printf("%s: not followed: %s through pointers, %s\n", path,
           counted(in->pointer_calls, "call", "calls"),
           counted(in->unfollowed_instructions, "instruction", "instructions"));
    words unread = unread_libraries(p, in);
    if (unread.count)
        printf("%s: not read, so taken never to switch: %s\n", path, printable(join(unread, " ")));
}

void print_text(const program *p, warnings all) {
    LIST_FOR_EACH (w, all)
        if (!w->is_ignored)
            print_warning(w);
    LIST_FOR_EACH (in, p->files)
        print_verdict(p, in, all);
}

static void write_place(json *j, place at) {
    json_text(j, "binary", at.file->image.path);
    json_text(j, "address", format("0x%" PRIx64, at.address));
    json_text(j, "function", at.function);
    json_text(j, "file", at.source.file);
    json_number(j, "line", at.source.file ? (double)at.source.line : __builtin_nan(""));
}

static void write_warning(json *j, const warning *w) {
    json_open(j, NULL, '{');
    json_text(j, "tag", w->tag);
    write_place(j, w->place);
    json_text(j, "text", w->text);
    json_bool(j, "needs_move", w->needs_move);
    json_text(j, "cure", w->cure);
    json_bool(j, "ignored", w->is_ignored);
    json_open(j, "notes", '[');
    LIST_FOR_EACH (n, w->notes) {
        json_open(j, NULL, '{');
        json_text(j, "kind", n->kind);
        write_place(j, n->place);
        json_text(j, "text", n->text);
        json_close(j, '}');
    }
    json_close(j, ']');
    json_close(j, '}');
}

static void write_file(json *j, const program *p, const file *in) {
    json_open(j, NULL, '{');
    json_text(j, "binary", in->image.path);
    json_text(j, "error", in->problem);
    json_number(j, "functions", (double)in->whole_functions);
    json_number(j, "switching_functions", (double)in->switching_functions);
    json_number(j, "pointer_calls", (double)in->pointer_calls);
    json_number(j, "unfollowed_instructions", (double)in->unfollowed_instructions);
    json_texts(j, "unread_libraries", unread_libraries(p, in));
    json_close(j, '}');
}

void print_json(const program *p, warnings all) {
    json j = {.to = stdout};
    json_open(&j, NULL, '{');
    json_number(&j, "format", 1);
    json_number(&j, "status", exit_status(p, all));
    json_open(&j, "files", '[');
    LIST_FOR_EACH (in, p->files)
        write_file(&j, p, in);
    json_close(&j, ']');
    json_open(&j, "findings", '[');
    LIST_FOR_EACH (w, all)
        write_warning(&j, w);
    json_close(&j, ']');
    json_close(&j, '}');
    LIST_FOR_EACH (in, p->files)
        if (in->problem)
            print_verdict(p, in, all);
}
