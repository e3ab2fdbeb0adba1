/* The call graph, across all the files. */
#include "program.h"

#include <search.h>

/* An import stands for the first definition in the files as they were given. */
static void bind_imports(program *p) {
    size_t count = 0;
    LIST_FOR_EACH (in, p->files)
        count += in->image.symbols.count;
    struct hsearch_data exports = {0};
    ENTRY *found;
    allocated(hcreate_r(p->files.count > 1 ? 2 * count + 1 : 1, &exports) ? &exports : NULL);
    LIST_FOR_EACH (in, p->files)
        VECTOR_FOR_EACH (s, in->image.symbols) {
            function *f = s->is_exported && p->files.count > 1 ? part_at(in, s->address) : NULL;
            if (f)
                hsearch_r((ENTRY){(char *)s->name, f}, ENTER, &found, &exports);
        }
    LIST_FOR_EACH (in, p->files)
        for (function *f = in->imports; f < in->imports + in->image.imports.count; f++)
            if (f->name && hsearch_r((ENTRY){(char *)f->name, NULL}, FIND, &found, &exports))
                f->whole = ((function *)found->data)->whole;
    hdestroy_r(&exports);
}

void list_callers(program *p) {
    static call *storage;
    size_t total = 0;
    EACH_FUNCTION (f, p)
        EACH_REFERENCE (r, f)
            if (is_call(r)) {
                r->target->caller_count = 0;
                r->target->callers = NULL;
                total++;
            }
    EACH_FUNCTION (f, p)
        EACH_REFERENCE (r, f)
            if (is_call(r))
                r->target->caller_count++;
    call *next = storage = allocated(reallocarray(storage, total + 1, sizeof *storage));
    EACH_FUNCTION (f, p)
        EACH_REFERENCE (r, f) {
            function *callee = is_call(r) ? r->target : NULL;
            if (callee && !callee->callers) {
                callee->callers = next;
                next += callee->caller_count;
                callee->caller_count = 0;
            }
            if (callee && callee != f &&
                (!callee->caller_count || callee->callers[callee->caller_count - 1].caller != f))
                callee->callers[callee->caller_count++] = (call){f, r};
        }
}

/* A function returns if one that it jumps to does. */
static void find_returning(program *p) {
    VECTOR(struct {
        uint64_t callee;
        function *caller;
    })
    jumps = {0};
    VECTOR(function *) pending = {0};
    EACH_FUNCTION (f, p) {
        EACH_REFERENCE (r, f) {
            if (r->kind == JUMPS && (!r->target || may_return(r->target)))
                f->returns = true;
            else if (r->kind == JUMPS)
                VECTOR_ADD(jumps, (uintptr_t)r->target, f);
        }
        if (may_return(f))
            VECTOR_ADD(pending, f);
    }
    VECTOR_SORT(jumps);
    while (pending.count) {
        uint64_t callee = (uintptr_t)pending.items[--pending.count];
        for (size_t n = VECTOR_RANK(jumps, callee); n-- && jumps.items[n].callee == callee;) {
            function *caller = jumps.items[n].caller;
            if (!caller->returns && (caller->returns = true) && may_return(caller))
                VECTOR_ADD(pending, caller);
        }
    }
    free(jumps.items);
    free(pending.items);
}

void link_files(program *p) {
    bind_imports(p);
    EACH_FUNCTION (f, p)
        EACH_REFERENCE (r, f)
            if (r->target)
                r->target = r->target->whole;
    find_returning(p);
}

static void find_threads_first_functions(file *in) {
    function *entry = part_at(in, in->image.entry);
    if (!entry || !in->image.entry)
        return;
    entry->is_thread_start = true;
    EACH_REFERENCE (r, entry)
        if (r->kind == TAKES_ADDRESS && r->target) { /* main */
            r->kind = STARTS_THREAD;
            r->target->is_thread_start = true;
        }
}

/* A thread's own stack never moves, and nothing else runs on that thread unless it says so. So what
   only a thread's first function leads to is a resumer's code, whatever it calls. */
void find_coroutine_code(program *p) {
    VECTOR(function *) pending = {0};
    LIST_FOR_EACH (in, p->files)
        find_threads_first_functions(in);
    EACH_FUNCTION (f, p) {
        if (f->is_pointed_to || f->checks_self ||
            (!f->is_thread_start && (f->is_exported || !f->caller_count)))
            VECTOR_ADD(pending, f);
        EACH_REFERENCE (r, f)
            if (r->kind == TAKES_ADDRESS && r->target)
                VECTOR_ADD(pending, r->target);
    }
    while (pending.count) {
        function *f = pending.items[--pending.count];
        if (f->may_be_in_coroutine)
            continue;
        f->may_be_in_coroutine = true;
        EACH_REFERENCE (r, f)
            if (is_call(r) && !r->target->may_be_in_coroutine)
                VECTOR_ADD(pending, r->target);
    }
    free(pending.items);
}
