#include "scan.h"
#include "thunks.h"

static void note_trait(scan *s, uint64_t site, trait found) {
    VECTOR_ADD(s->traits, site, found);
}

static void note_data(scan *s, uint64_t site, uint64_t address) {
    file *in = s->file;
    VECTOR_ADD(in->data_addresses, address);
    sentence said = sentence_at(&in->image, address);
    in->uses_coro_h |= said != SAYS_NOTHING;
    if (said == SAYS_WRONG_SELF)
        VECTOR_ADD(in->references, .site = site, .kind = CITES_CHECK);
    else if (said == SAYS_RESUMING)
        note_trait(s, site, RESUMES);
    else if (said == SAYS_STACKLESS)
        note_trait(s, site, STACKLESS);
    else if (said == SAYS_COPYING)
        in->coro_hazards = HAZARD(LOCKS) | HAZARD(GUARDS);
}

static void note_operand(scan *s, uint64_t site, const outline *o) {
    file *in = s->file;
    if ((o->is_immediate || o->is_indexed) && !in->image.is_fixed)
        return;
    const section *named = section_at(&in->image, o->address);
    if (!named)
        return;
    bool is_slot = named->kind == OFFSET_TABLE;
    const relocation *filled = is_slot ? relocation_at(&in->image, o->address) : NULL;
    if (filled && filled->is_descriptor)
        note_trait(s, site, USES_THREAD);
    else if (is_slot ? o->operation == MOVE : o->is_direct && named->kind <= STUBS)
        VECTOR_ADD(in->references, .site = site, .address = o->address, .kind = TAKES_ADDRESS,
                   .is_by_slot = is_slot);
    else if (named->kind == DATA && (o->is_direct || o->is_indexed))
        note_data(s, site, o->address);
}

static void note_transfer(scan *s, uint64_t site, const outline *o, const code_range *range,
                          bool follows_add) {
    file *in = s->file;
    reference_kind kind = o->operation == CALL ? CALLS : JUMPS;
    const section *named = o->is_direct ? NULL : section_at(&in->image, o->address);
    if (o->is_direct) {
        if (kind == CALLS || o->address - range->start >= range->size)
            VECTOR_ADD(in->references, .site = site, .address = o->address, .kind = kind);
    } else if (named && named->kind == OFFSET_TABLE && !o->is_indexed) {
        VECTOR_ADD(in->references, .site = site, .address = o->address, .kind = kind,
                   .is_by_slot = true);
    } else if (kind == JUMPS && (o->is_indexed || (follows_add && o->has_register_target))) {
        note_operand(s, site, o); /* a jump table */
        note_trait(s, site, RETURNS);
    } else {
        VECTOR_ADD(in->references, .site = site, .kind = CALLS_POINTER);
        if (o->has_register_target)
            note_trait(s, site, CALLS_REGISTER);
        if (kind == JUMPS)
            note_trait(s, site, RETURNS);
    }
}

typedef struct {
    uint64_t own_address, distance;
} table_base;

/* Such code finds the offset table by adding a 64-bit distance to its own address, and then makes
   every call by a sum. */
static void watch_for_large_model(file *in, table_base *base, uint64_t site, const outline *o) {
    enum { LONGEST_PROLOGUE = 64, WIDE_MOVE_LENGTH = 10 };
    if (o->is_immediate && o->length == WIDE_MOVE_LENGTH)
        base->distance = o->address;
    else if (o->operation == OTHER && o->is_direct && site - o->address < LONGEST_PROLOGUE)
        base->own_address = o->address;
    else
        return;
    const section *named = base->own_address && base->distance
                               ? section_at(&in->image, base->own_address + base->distance)
                               : NULL;
    if (named && named->kind == OFFSET_TABLE)
        set_problem(in, "it has position-independent code built with -mcmodel=large, whose calls "
                        "cannot be followed");
}

bool scan_range(scan *s, const section *text, const code_range *range) {
    const uint8_t *bytes = text->bytes + (range->start - text->start);
    bool has_code = false;
    outline o = {0};
    table_base base = {0};
    for (uint64_t at = 0; at < range->size; at += o.length) {
        uint64_t site = range->start + at;
        bool follows_add = o.operation == ADD;
        if (!bytes[at] && !has_code) {
            o.length = 1;
            continue;
        }
        if (!sketch(bytes + at, range->size - at, site, &o))
            s->file->unfollowed_instructions++;
        see_through_outline(&s->file->image, &o);
        watch_for_large_model(s->file, &base, site, &o);
        has_code |= o.operation != NOTHING;
        if (o.uses_thread_pointer)
            note_trait(s, site, USES_THREAD);
        if (o.loads_stack_pointer)
            note_trait(s, site, LOADS_STACK);
        if (o.operation == RETURN)
            note_trait(s, site, RETURNS);
        else if (o.operation >= CALL && o.operation < RETURN)
            note_transfer(s, site, &o, range, follows_add);
        else if (o.address)
            note_operand(s, site, &o);
    }
    return has_code;
}
