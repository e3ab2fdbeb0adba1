#include "body.h"
#include "thunks.h"

#include <inttypes.h>

uint32_t index_at(const body *b, uint64_t address) {
    size_t rank = count_up_to(b->code.items, b->decoded_count, sizeof(instruction), address);
    const instruction *i = &b->code.items[rank - !!rank];
    return address - i->address < i->length ? (uint32_t)rank - 1 : NOWHERE;
}

bool goes_on(const instruction *i) {
    if (i->operation == CALL)
        return !i->callee || i->is_callback || may_return(i->callee);
    return i->operation < JUMP;
}

static void apply_reference(instruction *i, const reference *r) {
    i->cites_check = r->kind == CITES_CHECK;
    i->is_once = r->kind == CALLS_ONCE;
    i->is_callback = i->is_once || r->kind == CALLS_BACK;
    i->callee = r->target;
    if (i->operation == JUMP_TO_POINTER && r->kind < CALLS_POINTER) {
        i->operation = JUMP;
        if (i->from.kind == MEMORY) /* a register still tells which load is called */
            i->from = (operand){0};
    }
}

/* A word of the global offset table is a constant, even where only the loader knows it. */
static void read_offset_table(const image *in, instruction *i) {
    const section *s = section_at(in, (uint64_t)i->from.number);
    if (!s || s->kind != OFFSET_TABLE)
        return;
    uint64_t known = pointer_at(in, (uint64_t)i->from.number);
    i->from.kind = IMMEDIATE;
    i->from.number = known ? (int64_t)known : i->from.number;
}

static void decode_part(body *b, const function *part) {
    const image *in = &part->file->image;
    const section *text = section_at(in, part->range.start);
    const reference *r = part->references;
    uint32_t references_left = part->reference_count;
    uint64_t at = part->range.start, end = at + part->range.size;
    while (at < end) {
        VECTOR_RESERVE(b->code, b->code.count + 1);
        instruction *i = &b->code.items[b->code.count++];
        decode(text->bytes + (at - text->start), end - at, at, i);
        see_through_instruction(in, i);
        for (; references_left && r->site <= at; r++, references_left--)
            if (r->site == at)
                apply_reference(i, r);
        if (i->operation == MOVE && is_absolute(i->from))
            read_offset_table(in, i);
        at += i->length;
    }
    VECTOR_ADD(b->code, .address = end, .operation = STOP, .target = NOWHERE);
}

static bool link_landing_pads(body *b, const function *part) {
    static landings all;
    all.count = 0;
    if (!read_landings(&part->file->image, &part->range, &all))
        return false;
    VECTOR_FOR_EACH (one, all) {
        uint32_t pad = index_at(b, one->pad);
        for (uint32_t n = index_at(b, one->start);
             n < b->decoded_count && b->code.items[n].address < one->start + one->size; n++)
            if (b->code.items[n].operation == CALL)
                b->code.items[n].target = pad;
    }
    return true;
}

static void link_jumps(body *b) {
    VECTOR_FOR_EACH (i, b->code) {
        if ((i->operation != JUMP && i->operation != BRANCH) || i->from.kind != IMMEDIATE)
            continue;
        i->target = index_at(b, (uint64_t)i->from.number);
        if (i->target != NOWHERE)
            i->callee = NULL;
    }
}

static bool refuse(function *f, const char *pattern) {
    if (!f->file->problem)
        set_problem(f->file, format(pattern, function_name(f)));
    return false;
}

bool read_body(body *to, function *f) {
    static VECTOR(struct {
        uint64_t start;
        const function *part;
    }) parts;
    uint64_t size = parts.count = to->code.count = to->targets.count = 0;
    const function *part = f;
    do {
        VECTOR_ADD(parts, part->range.start, part);
        size += part->range.size;
    } while ((part = part->next_part));
    if (size > LARGEST_FUNCTION)
        return refuse(f, "%s has over 4 MiB of code, which is too much to follow");
    VECTOR_SORT(parts);
    VECTOR_FOR_EACH (one, parts)
        decode_part(to, one->part);
    to->of = f;
    to->decoded_count = (uint32_t)to->code.count;
    to->entry = index_at(to, f->range.start);
    VECTOR_FOR_EACH (one, parts)
        if (!link_landing_pads(to, one->part))
            return refuse(f, "it is damaged: the exception table of %s cannot be read");
    link_jumps(to);
    resolve_pointers(to);
    recognise_switches(to);
    return link_jump_tables(to) || refuse(f, "the jump tables of %s are too large to follow");
}
