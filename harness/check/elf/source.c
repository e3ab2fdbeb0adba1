#include "source.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

enum { DEEPEST_SCOPE = 200, LONGEST_NAME = 1000 };

typedef struct {
    uint64_t start, end;
    Dwarf_Die die;
    size_t unit; /* for a unit, its place in `functions` */
} span;

typedef VECTOR(span) spans;

/* libdw's own look-ups need .debug_aranges, which clang leaves out, and walk a whole unit each. */
struct source_index {
    spans units;
    VECTOR(spans *) functions; /* of each unit, from when it is first needed */
};

static void add_spans(spans *to, Dwarf_Die *die, size_t unit) {
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start && start < end) /* 0 is where a linker puts what it has dropped */
            VECTOR_ADD(*to, start, end, *die, unit);
}

static span *span_at(spans *all, uint64_t address) {
    span *found = VECTOR_FLOOR(*all, address);
    return found && address < found->end ? found : NULL;
}

source_index *index_sources(const image *in) {
    source_index *index = allocated(calloc(1, sizeof *index));
    Dwarf *debug = dwarf_begin_elf(in->elf, DWARF_C_READ, NULL);
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL;
         debug && dwarf_get_units(debug, unit, &unit, NULL, NULL, &die, NULL) == 0;) {
        add_spans(&index->units, &die, index->functions.count);
        VECTOR_ADD(index->functions, NULL);
    }
    VECTOR_SORT(index->units);
    return index;
}

static void add_functions(spans *to, Dwarf_Die *parent, int depth) {
    Dwarf_Die die;
    if (depth > DEEPEST_SCOPE || dwarf_child(parent, &die) != 0)
        return;
    do {
        if (dwarf_tag(&die) == DW_TAG_subprogram)
            add_spans(to, &die, 0);
        add_functions(to, &die, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static span *function_at(source_index *index, span *unit, uint64_t address) {
    spans **functions = &index->functions.items[unit->unit];
    if (!*functions) {
        *functions = allocated(calloc(1, sizeof **functions));
        add_functions(*functions, &unit->die, 0);
        VECTOR_SORT(**functions);
    }
    return span_at(*functions, address);
}

static bool enter_scope(Dwarf_Die *scope, uint64_t address) {
    Dwarf_Die child;
    for (int none = dwarf_child(scope, &child); !none; none = dwarf_siblingof(&child, &child)) {
        if (dwarf_haspc(&child, address) > 0) {
            *scope = child;
            return true;
        }
    }
    return false;
}

static const char *name_of(Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
    return name ? name : dwarf_diename(die);
}

static source_line call_of(Dwarf_Die *unit, Dwarf_Die *inlined) {
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return (source_line){0};
    return (source_line){dwarf_filesrc(files, file, NULL, NULL), (int)line, NULL};
}

static bool is_users(source_line at, Dwarf_Die *inlined) {
    const char *name = dwarf_diename(inlined);
    bool is_ours = name && starts_with(name, "coro_") && at.file && ends_with(at.file, ".h");
    return at.file && at.line && !is_ours && !starts_with(at.file, "/usr/include/") &&
           !strstr(at.file, "/include/c++/") && !strstr(at.file, "/include/boost/");
}

source_line line_at(source_index *index, uint64_t address) {
    source_line at = {0};
    span *unit = span_at(&index->units, address);
    Dwarf_Line *line = unit ? dwarf_getsrc_die(&unit->die, address) : NULL;
    if (!line || dwarf_lineno(line, &at.line) != 0)
        return at;
    at.file = dwarf_linesrc(line, NULL, NULL);

    Dwarf_Die inlined[DEEPEST_SCOPE];
    size_t count = 0;
    span *function = function_at(index, unit, address);
    Dwarf_Die scope = function ? function->die : unit->die;
    for (int depth = 0; function && depth < DEEPEST_SCOPE && enter_scope(&scope, address); depth++)
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
            inlined[count++] = scope;
    while (count && !is_users(at, &inlined[count - 1]))
        at = call_of(&unit->die, &inlined[--count]);
    const char *name = count ? name_of(&inlined[count - 1]) : NULL;
    at.function = name ? plain_name(name) : NULL;
    if (at.line <= 0)
        at.file = NULL;
    return at;
}

typedef struct {
    char text[LONGEST_NAME];
    size_t length;
    jmp_buf when_full; /* a short symbol can stand for a name of any length */
} demangled;

static void add_piece(const char *piece, size_t length, void *to) {
    demangled *name = to;
    if (length > sizeof name->text - name->length)
        longjmp(name->when_full, 1);
    memcpy(name->text + name->length, piece, length);
    name->length += length;
}

const char *plain_name(const char *symbol_name) {
    static demangled name;
    char *bare = format("%.*s", (int)strcspn(symbol_name + !!*symbol_name, ".@") + 1, symbol_name);
    name.length = 0;
    if (setjmp(name.when_full))
        return format("%.*s...", (int)name.length, name.text);
    if (!cplus_demangle_v3_callback(bare, DMGL_NO_OPTS, add_piece, &name))
        return bare;
    free(bare);
    return format("%.*s", (int)name.length, name.text);
}
