/* libdw splits .eh_frame into entries, but has no call for their encoded pointers or for
   .gcc_except_table. The encodings are those of the LSB's "Exception Frames". */
#include "unwind.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

/* After a failure every read gives 0. */
typedef struct {
    const section *in;
    const uint8_t *at, *end;
    bool failed;
} cursor;

static uint64_t take_fixed(cursor *c, size_t size) {
    uint64_t number = 0;
    if ((c->failed |= size > (size_t)(c->end - c->at)))
        return 0;
    memcpy(&number, c->at, size);
    c->at += size;
    return number;
}

static uint64_t take_leb128(cursor *c, bool is_signed) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64;) {
        uint64_t byte = take_fixed(c, 1);
        number |= (byte & 0x7f) << shift;
        shift += 7;
        if (!(byte & 0x80))
            return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
    }
    c->failed = true;
    return 0;
}

static uint64_t take_number(cursor *c, uint64_t encoding) {
    switch (encoding & 0x0f) {
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return take_fixed(c, 8);
    case DW_EH_PE_udata4:
        return take_fixed(c, 4);
    case DW_EH_PE_sdata4:
        return (uint64_t)(int32_t)take_fixed(c, 4);
    case DW_EH_PE_udata2:
        return take_fixed(c, 2);
    case DW_EH_PE_sdata2:
        return (uint64_t)(int16_t)take_fixed(c, 2);
    case DW_EH_PE_uleb128:
    case DW_EH_PE_sleb128:
        return take_leb128(c, encoding & DW_EH_PE_signed);
    default:
        c->failed = true;
        return 0;
    }
}

static uint64_t take_address(cursor *c, uint64_t encoding) {
    if (encoding == DW_EH_PE_omit)
        return 0;
    uint64_t here = c->in->start + (uint64_t)(c->at - c->in->bytes);
    uint64_t number = take_number(c, encoding), base = encoding & 0x70;
    c->failed |= base != DW_EH_PE_absptr && base != DW_EH_PE_pcrel;
    return number && base == DW_EH_PE_pcrel ? here + number : number;
}

/* What a CIE says of its FDEs. */
typedef struct {
    uint64_t offset;
    uint64_t address_encoding, handlers_encoding;
    bool has_data;
} entry_format;

static bool read_format(const section *table, const Dwarf_CIE *cie, entry_format *to) {
    to->handlers_encoding = DW_EH_PE_omit;
    to->has_data = cie->augmentation[0] == 'z';
    if (!to->has_data || !cie->augmentation_data)
        return !cie->augmentation[0];
    cursor c = {table, cie->augmentation_data, table->bytes + table->size, false};
    for (const char *letter = cie->augmentation + 1; *letter; letter++) {
        if (*letter == 'R')
            to->address_encoding = take_fixed(&c, 1);
        else if (*letter == 'L')
            to->handlers_encoding = take_fixed(&c, 1);
        else if (*letter == 'P')
            take_number(&c, take_fixed(&c, 1));
    }
    return !c.failed;
}

static bool describes_frame(uint64_t first_instruction) {
    return first_instruction == DW_CFA_def_cfa || first_instruction == DW_CFA_def_cfa_offset ||
           first_instruction == DW_CFA_def_cfa_register ||
           first_instruction == DW_CFA_def_cfa_expression ||
           first_instruction == DW_CFA_expression || (first_instruction & 0xc0) == DW_CFA_offset;
}

static bool read_range(const section *table, const Dwarf_FDE *fde, const entry_format *format,
                       code_range *to) {
    cursor c = {table, fde->start, fde->end, fde->start > fde->end};
    to->start = take_address(&c, format->address_encoding);
    to->size = take_number(&c, format->address_encoding);
    uint64_t data_size = format->has_data ? take_leb128(&c, false) : 0;
    if (c.failed || data_size > (uint64_t)(c.end - c.at))
        return false;
    to->has_frame = c.at + data_size < c.end && describes_frame(c.at[data_size]);
    to->handlers = data_size ? take_address(&c, format->handlers_encoding) : 0;
    return !c.failed;
}

static bool read_table(const image *in, const section *table, code_ranges *to) {
    const unsigned char *identity = (const unsigned char *)elf_getident(in->elf, NULL);
    VECTOR(entry_format) formats = {0};
    bool sound = true;
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off at = 0, next; sound && table->size - at >= sizeof(uint32_t); at = next) {
        next = at + sizeof(uint32_t);
        if (memcmp(table->bytes + at, "\0\0\0", sizeof(uint32_t)) == 0)
            continue; /* the end of one object's entries */
        if (dwarf_next_cfi(identity, table->data, true, at, &next, &entry) != 0 || next <= at ||
            next > table->size) {
            sound = false;
        } else if (dwarf_cfi_cie_p(&entry)) {
            sound = read_format(table, &entry.cie, VECTOR_ADD(formats, .offset = at));
        } else {
            const entry_format *format = VECTOR_FLOOR(formats, entry.fde.CIE_pointer);
            sound = format && format->offset == entry.fde.CIE_pointer &&
                    read_range(table, &entry.fde, format, VECTOR_ADD(*to, 0));
        }
    }
    free(formats.items);
    return sound;
}

bool read_code_ranges(const image *in, code_ranges *to) {
    VECTOR_FOR_EACH (s, in->sections)
        if (s->kind == UNWIND_TABLE && !read_table(in, s, to))
            return false;
    return true;
}

bool read_landings(const image *in, const code_range *range, landings *to) {
    if (!range->handlers)
        return true;
    const section *table = section_at(in, range->handlers);
    if (!table)
        return false;
    cursor c = {table, table->bytes + (range->handlers - table->start), table->bytes + table->size,
                false};
    uint64_t base = take_address(&c, take_fixed(&c, 1));
    if (take_fixed(&c, 1) != DW_EH_PE_omit)
        take_leb128(&c, false); /* where the types are */
    uint64_t encoding = take_fixed(&c, 1), size = take_leb128(&c, false);
    if (c.failed || size > (uint64_t)(c.end - c.at))
        return false;
    c.end = c.at + size;
    /* Where clang splits a function, one part's table runs on into the next part's. */
    for (uint64_t reached = 0, left = range->size; c.at < c.end && !c.failed && left; left--) {
        uint64_t start = take_number(&c, encoding), length = take_number(&c, encoding);
        uint64_t pad = take_number(&c, encoding);
        take_leb128(&c, false); /* the action */
        if (start < reached || start > range->size || length > range->size - start)
            return base != 0;
        reached = start + length;
        if (pad && !c.failed)
            VECTOR_ADD(*to, range->start + start, length, (base ? base : range->start) + pad);
    }
    return !c.failed || base;
}
