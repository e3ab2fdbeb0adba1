/* Functions come from the unwind tables, then from symbols. What
   neither covers is cut wherever something calls it or points to it. */
#include "scan.h"
#include "thunks.h"

#include <string.h>

void set_problem(file *in, const char *cause) {
    if (!in->problem)
        in->problem = cause;
}

function *part_at(const file *in, uint64_t address) {
    function *f = VECTOR_FLOOR(in->functions, address);
    return f && address - f->range.start < f->range.size ? f : NULL;
}

const reference *reference_at(const function *part, uint64_t site) {
    size_t rank = count_up_to(part->references, part->reference_count, sizeof(reference), site);
    return rank && part->references[rank - 1].site == site ? &part->references[rank - 1] : NULL;
}

bool may_return(const function *f) {
    if (f->role == NEVER_RETURNS || f->role == JUMPS_AWAY || f->role == REFUSES_SELF)
        return false;
    return f->returns || f->role || !f->range.size;
}

static void add_function(file *in, code_range range) {
    VECTOR_ADD(in->functions, .range = range, .file = in);
}

static void scan_gap(scan *s, const section *text, uint64_t start, uint64_t end,
                     code_ranges *gaps) {
    const image *in = &s->file->image;
    for (size_t next = VECTOR_RANK(in->symbols, start); start < end; next++) {
        uint64_t cut = next < in->symbols.count ? in->symbols.items[next].address : end;
        code_range gap = {.start = start, .size = (cut < end ? cut : end) - start};
        if (scan_range(s, text, &gap))
            VECTOR_ADD(*gaps, .start = gap.start, .size = gap.size);
        start += gap.size;
    }
}

static void scan_code(scan *s, code_ranges *gaps) {
    file *in = s->file;
    code_ranges ranges = {0};
    if (!read_code_ranges(&in->image, &ranges))
        set_problem(in, "it is damaged: its unwind table cannot be read");
    VECTOR_SORT(ranges);
    size_t next = 0;
    VECTOR_FOR_EACH (text, in->image.sections) {
        uint64_t reached = text->start, end = text->start + text->size;
        for (; text->kind == CODE && next < ranges.count && ranges.items[next].start < end;
             next++) {
            code_range range = ranges.items[next];
            if (range.start < reached || !range.size)
                continue;
            if (range.size > end - range.start) {
                set_problem(in, "it is damaged: a function runs past the end of its section");
                continue;
            }
            scan_gap(s, text, reached, range.start, gaps);
            scan_range(s, text, &range);
            add_function(in, range);
            reached = range.start + range.size;
        }
        if (text->kind == CODE)
            scan_gap(s, text, reached, end, gaps);
    }
    free(ranges.items);
}

/* An inline switch takes the address of the place just past its load of the stack pointer. */
static bool is_landing(const scan *s, const reference *r) {
    enum { LONGEST_SWITCH = 256 };
    if (r->kind != TAKES_ADDRESS || r->address - r->site > LONGEST_SWITCH)
        return false;
    for (size_t i = VECTOR_RANK(s->traits, r->site);
         i < s->traits.count && s->traits.items[i].site < r->address; i++)
        if (s->traits.items[i].trait == LOADS_STACK)
            return true;
    return false;
}

static void cut_gaps(const scan *s, const code_ranges *gaps) {
    file *in = s->file;
    VECTOR(uint64_t) cuts = {0};
    VECTOR_FOR_EACH (r, in->references) {
        const code_range *gap = r->is_by_slot ? NULL : VECTOR_FLOOR(*gaps, r->address);
        if (gap && r->address - gap->start < gap->size &&
            (r->kind == CALLS || (!in->image.has_symbol_table && !is_landing(s, r))))
            VECTOR_ADD(cuts, r->address);
    }
    VECTOR_FOR_EACH (r, in->image.relocations)
        if (!in->image.has_symbol_table && is_code(&in->image, r->target))
            VECTOR_ADD(cuts, r->target);
    VECTOR_SORT(cuts);
    VECTOR_FOR_EACH (gap, *gaps) {
        for (uint64_t start = gap->start, end = start + gap->size, cut; start < end; start = cut) {
            size_t next = VECTOR_RANK(cuts, start);
            cut = next < cuts.count && cuts.items[next] < end ? cuts.items[next] : end;
            add_function(in, (code_range){.start = start, .size = cut - start});
        }
    }
    free(cuts.items);
}

static function *function_starting_at(const file *in, uint64_t address) {
    function *f = part_at(in, address);
    return f && f->range.start == address ? f : NULL;
}

static void name_functions(file *in) {
    VECTOR_FOR_EACH (s, in->image.symbols) {
        function *f = function_starting_at(in, s->address);
        if (!f)
            continue;
        role known = role_of(s->name);
        if (!f->name || (known && !f->role))
            f->name = s->name;
        f->role = f->role ? f->role : known;
        f->is_exported |= s->is_exported;
    }
    in->imports = allocated(calloc(in->image.imports.count + 1, sizeof *in->imports));
    for (size_t i = 0; i < in->image.imports.count; i++) {
        const char *name = in->image.imports.items[i];
        in->imports[i] = (function){
            .file = in, .name = name, .whole = &in->imports[i], .role = name ? role_of(name) : 0};
    }
}

/* The word that an entry of the procedure linkage table jumps through; 0 if it is none. */
static uint64_t slot_of_stub(const image *in, const section *stubs, uint64_t address) {
    enum { LONGEST_STUB = 3 };
    outline o = {0};
    uint64_t loaded = 0;
    for (int i = 0; i < LONGEST_STUB && o.operation < CALL; i++, address += o.length) {
        uint64_t at = address - stubs->start;
        if (at >= stubs->size || !sketch(stubs->bytes + at, stubs->size - at, address, &o))
            return 0;
        see_through_outline(in, &o);
        loaded = o.operation == MOVE ? o.address : loaded;
    }
    return o.operation != JUMP_TO_POINTER ? 0 : o.has_register_target ? loaded : o.address;
}

/* Leaves in `address` the place in this file that the reference names, if it names one. */
static function *resolve(file *in, const reference *r, uint64_t *address) {
    const section *named = section_at(&in->image, *address = r->address);
    if (named && (r->is_by_slot || named->kind == STUBS)) {
        uint64_t slot = r->is_by_slot ? r->address : slot_of_stub(&in->image, named, r->address);
        if (!slot && r->kind == CALLS)
            set_problem(in, "its procedure linkage table is of an unknown form, so its calls to "
                            "libraries cannot be followed");
        const relocation *filled = relocation_at(&in->image, slot);
        if (filled && filled->import)
            return &in->imports[filled->import];
        *address = pointer_at(&in->image, slot);
    }
    return r->kind == TAKES_ADDRESS ? function_starting_at(in, *address) : part_at(in, *address);
}

static void give_references(file *in) {
    function *part = in->functions.items;
    VECTOR_FOR_EACH (r, in->references) {
        while (r->site >= part->range.start + part->range.size)
            part++;
        if (!part->reference_count++)
            part->references = r;
        uint64_t address;
        function *target = r->target = resolve(in, r, &address);
        r->is_to_middle = target && target->range.size && address != target->range.start;
        if (target && r->kind != JUMPS)
            target->is_entered = true;
    }
}

static void give_traits(const scan *s) {
    VECTOR_FOR_EACH (found, s->traits) {
        function *f = part_at(s->file, found->site)->whole;
        f->returns |= found->trait == RETURNS;
        f->loads_stack_pointer |= found->trait == LOADS_STACK;
        f->uses_thread_pointer |= found->trait == USES_THREAD;
        f->calls_register |= found->trait == CALLS_REGISTER;
        f->resumes |= found->trait == RESUMES;
        f->is_stackless |= found->trait == STACKLESS;
    }
}

/* std::thread runs the third function in the table of a class whose name it leaves in the file. */
static bool is_thread_method(const image *in, uint64_t slot) {
    const uint64_t word = sizeof(uint64_t);
    uint64_t type = pointer_at(in, slot - 3 * word), name = pointer_at(in, type + word);
    return has_text_at(in, name + has_text_at(in, name, "*"), "NSt6thread11_State_impl");
}

static void find_pointers(file *in) {
    VECTOR_FOR_EACH (s, in->image.sections) {
        if (s->kind != DATA && s->kind != CONSTRUCTORS)
            continue;
        size_t next = VECTOR_RANK(in->image.relocations, s->start - 1);
        for (uint64_t at = -s->start % 8, word; at + sizeof word <= s->size; at += sizeof word) {
            memcpy(&word, s->bytes + at, sizeof word);
            for (; next < in->image.relocations.count &&
                   in->image.relocations.items[next].slot <= s->start + at;
                 next++)
                if (in->image.relocations.items[next].slot == s->start + at)
                    word = in->image.relocations.items[next].target;
            function *f = is_code(&in->image, word) ? function_starting_at(in, word) : NULL;
            if (f && (s->kind == CONSTRUCTORS || is_thread_method(&in->image, s->start + at)))
                f->is_thread_start = f->is_entered = true;
            else if (f && !f->range.has_frame) /* a jump table may point to a cold part */
                f->is_pointed_to = f->is_entered = true;
        }
    }
}

static bool is_cold(const function *f) {
    return f->name ? strstr(f->name, ".cold") != NULL : f->range.has_frame && !f->is_entered;
}

static void attach(function *part, function *whole) {
    if (part->whole != part || part->next_part || whole->whole != whole)
        return;
    part->whole = whole;
    part->next_part = whole->next_part;
    part->role = UNKNOWN;
    whole->next_part = part;
}

static void attach_cold_parts(file *in) {
    VECTOR_FOR_EACH (f, in->functions) {
        for (uint32_t i = 0; i < f->reference_count; i++) {
            const reference *r = &f->references[i];
            function *to = r->target;
            if (r->kind != JUMPS || !to || !to->range.size || to == f)
                continue;
            /* A cold part's first block may lie before the function makes its frame. */
            bool seems_cold = r->is_to_middle && !to->is_entered && !to->is_exported && !to->name &&
                              (f->is_entered || f->is_exported);
            if (is_cold(f) && !is_cold(to) && r->is_to_middle)
                attach(f, to);
            else if (!is_cold(f) && (is_cold(to) || seems_cold))
                attach(to, f);
        }
    }
}

void read_functions(file *in) {
    scan s = {.file = in};
    code_ranges gaps = {0};
    scan_code(&s, &gaps);
    cut_gaps(&s, &gaps);
    VECTOR_SORT(in->functions);
    VECTOR_SORT(in->data_addresses);
    VECTOR_FOR_EACH (f, in->functions)
        f->whole = f;
    name_functions(in);
    give_references(in);
    find_pointers(in);
    attach_cold_parts(in);
    give_traits(&s);
    free(gaps.items);
    free(s.traits.items);
}
