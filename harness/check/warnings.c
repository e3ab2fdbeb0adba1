#include "report.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_CHAIN = 24 };

static const struct {
    const char *tag, *subject, *cure, *cure_with_coro_h;
    hazard risk;
} about[] = {
    [TLS_ADDRESS] = {"tls-address", "a thread-local's address",
                     "get the address again after the switch, from a function that the compiler "
                     "can neither inline nor take for pure",
                     "reach it through a CORO_TLS_ACCESSOR, and call that again after each yield",
                     THREAD_LOCALS},
    [TLS_ERRNO] = {"tls-errno", "the address of errno",
                   "use errno only in functions that do not switch and are not inlined",
                   "use coro_errno, and do not keep its address", THREAD_LOCALS},
    [TLS_SELF] = {"tls-self", "the result of pthread_self()",
                  "ask again after the switch, through a function that the compiler can neither "
                  "inline nor take for pure",
                  "call coro_thread_self(), and call it again after each yield", THREAD_LOCALS},
    [LOCK_YIELD] = {"lock-yield", "a lock is held across a switch",
                    "unlock first, or use a lock that yields instead of blocking. On one thread "
                    "it deadlocks or fails to exclude; after a move it has the wrong owner",
                    NULL, LOCKS},
    [STATIC_INIT] = {"static-init", "a one-time initialiser switches",
                     "do the part that yields first. A second caller would block the thread that "
                     "has to resume this one",
                     NULL, GUARDS},
    [CXX_CATCH] = {"cxx-catch", "there is a switch inside catch",
                   "keep std::current_exception(), and leave the handler first. This switch leaves "
                   "the exception with the thread, where other coroutines' handlers replace it",
                   NULL, HANDLERS},
};

static place place_in(const function *f, uint64_t address) {
    file *in = f->file;
    if (!in->sources)
        in->sources = index_sources(&in->image);
    source_line source = line_at(in->sources, address);
    return (place){in, address, source, source.function ? source.function : function_name(f)};
}

const char *place_text(place at) {
    return at.source.file ? format("%s:%d", at.source.file, at.source.line)
                          : format("%s:0x%" PRIx64, at.file->image.path, at.address);
}

static void add_note(warning *to, const char *kind, place at, const char *text) {
    LIST_ADD(to->notes, NEW(note, kind, at, text));
}

/* Returns whether it ends at a yield of coro.h's. */
static bool add_chain(warning *to, waiting wait, hazard risk) {
    for (int length = 0; wait.through; length++) {
        const function *callee = wait.through;
        place at = place_in(wait.in, wait.site);
        if (callee->role || length == LONGEST_CHAIN) {
            add_note(to, "switch", at,
                     format("%s calls %s, which %s", at.function, function_name(callee),
                            callee->role ? "switches" : "leads to a switch by more calls"));
            return false;
        }
        add_note(to, "call", at, format("%s calls %s", at.function, function_name(callee)));
        const reference *next = callee->via[risk];
        wait = next ? (waiting){callee, next->site, next->target, false}
                    : (waiting){callee, callee->own_site, NULL, callee->checks_self};
    }
    place at = place_in(wait.in, wait.site);
    add_note(to, "switch", at,
             format("%s %s here", at.function, wait.is_coro_yield ? "yields" : "switches"));
    return wait.is_coro_yield;
}

static const char *origin_text(const finding *f) {
    const char *from = f->source ? function_name(f->source) : NULL;
    switch (f->tag) {
    case LOCK_YIELD:
        return format("it is taken here, by %s", from);
    case STATIC_INIT:
        return from ? "its guard is taken here" : "it is run from here";
    case CXX_CATCH:
        return "the handler begins here";
    default:
        return format("it comes from %s here", from ? from : "the thread pointer");
    }
}

static warning *describe(const finding *f, place at) {
    hazard risk = about[f->tag].risk;
    warning *w = NEW(warning, .of = f, .tag = about[f->tag].tag, .text = about[f->tag].subject,
                     .needs_move = risk == THREAD_LOCALS, .place = at);
    if (f->use)
        w->text = format("%s is passed to a function that uses it after a switch", w->text);
    else if (w->needs_move)
        w->text = format("%s is used after a switch", w->text);
    add_note(w, "origin", place_in(f->in, f->origin), origin_text(f));
    bool is_coro_yield = add_chain(w, f->wait, risk);
    if (f->use) {
        place use = place_in(f->wait.in, f->use);
        add_note(w, "use", use, format("%s uses it here", use.function));
    }
    const char *ours = is_coro_yield ? about[f->tag].cure_with_coro_h : NULL;
    w->cure = ours ? ours : about[f->tag].cure;
    return w;
}

static int compare_places(place a, place b) {
    int order = strcmp(a.source.file ? a.source.file : a.file->image.path,
                       b.source.file ? b.source.file : b.file->image.path);
    if (order || a.source.file || b.source.file)
        return order ? order : a.source.line - b.source.line;
    return compare_addresses(&a.address, &b.address);
}

static int compare_warnings(const void *left, const void *right) {
    const warning *a = *(warning *const *)left, *b = *(warning *const *)right;
    int order = strcmp(a->place.file->image.path, b->place.file->image.path);
    order = order ? order : compare_places(a->place, b->place);
    order = order ? order : strcmp(a->tag, b->tag);
    order = order ? order : strcmp(a->place.function, b->place.function);
    return order || a->needs_move
               ? order
               : compare_places(a->notes.items[0]->place, b->notes.items[0]->place);
}

warnings compose_warnings(program *p) {
    warnings all = {0}, distinct = {0};
    VECTOR_FOR_EACH (f, p->findings)
        LIST_ADD(all, describe(f, place_in(f->in, f->site)));
    if (all.count)
        qsort(all.items, all.count, sizeof(warning *), compare_warnings);
    for (size_t n = 0; n < all.count; n++)
        if (!n || compare_warnings(&all.items[n - 1], &all.items[n]))
            LIST_ADD(distinct, all.items[n]);
    return distinct;
}

/* scheduler.c:12 also stands for src/scheduler.c:12. */
static bool is_place(place at, const char *name) {
    char *text = (char *)place_text(at);
    size_t length = strlen(text), wanted = strlen(name);
    bool matches = ends_with(text, name) && (length == wanted || text[length - wanted - 1] == '/');
    free(text);
    return matches;
}

bool ignore_warnings(warnings all, const char *name) {
    bool matched = false;
    LIST_FOR_EACH (w, all)
        if (same(w->tag, name) || same(w->place.function, name) || is_named(w->of->in, name) ||
            is_place(w->place, name))
            matched = w->is_ignored = true;
    return matched;
}
