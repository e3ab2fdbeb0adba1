/* A table runs until the next address that any code names. A jump whose table is not found may go
   to any instruction that nothing else leads to. */
#include "body.h"

enum { MOST_STRAYS = 64, REMEMBERED_TABLES = 16, MOST_TARGETS = 4 << 20 };

static void add_entries(body *b, uint64_t table, bool is_relative) {
    const file *in = b->of->file;
    size_t next = VECTOR_RANK(in->data_addresses, table);
    uint64_t end = next < in->data_addresses.count ? in->data_addresses.items[next] : UINT64_MAX;
    int32_t offset = 0;
    size_t width = is_relative ? sizeof offset : sizeof(uint64_t), strays = 0;
    for (uint64_t at = table; at + width <= end && strays < MOST_STRAYS; at += width) {
        if (b->targets.count > MOST_TARGETS || !read_bytes(&in->image, at, &offset, sizeof offset))
            return;
        uint64_t address = is_relative ? table + (uint64_t)offset : pointer_at(&in->image, at);
        uint32_t index = index_at(b, address);
        if (index != NOWHERE && index != b->entry && b->code.items[index].address == address)
            VECTOR_ADD(b->targets, index);
        else if (is_code(&in->image, address) || is_code(&in->image, address - 1))
            strays++; /* clang points a case that cannot happen at the function's end */
        else
            return;
    }
}

/* Of the targets that have been added since `first`. */
static uint32_t add_jump_to_any(body *b, size_t first, uint64_t table) {
    if (b->targets.count == first)
        return NOWHERE;
    VECTOR_ADD(b->code, .address = b->of->range.start, .operation = JUMP_TO_ANY,
               .to.number = (int64_t)table, .target = (uint32_t)first,
               .target_count = (uint32_t)(b->targets.count - first));
    return (uint32_t)b->code.count - 1;
}

static uint32_t jump_by_table(body *b, uint64_t table) {
    for (size_t n = b->code.count; n-- > b->decoded_count && b->code.count - n < REMEMBERED_TABLES;)
        if ((uint64_t)b->code.items[n].to.number == table)
            return (uint32_t)n;
    size_t first = b->targets.count;
    add_entries(b, table, true);
    if (b->targets.count == first)
        add_entries(b, table, false);
    return add_jump_to_any(b, first, table);
}

static uint32_t jump_to_orphans(body *b) {
    bool *is_target = allocated(calloc(b->code.count, sizeof *is_target));
    is_target[b->entry] = true;
    VECTOR_FOR_EACH (target, b->targets)
        is_target[*target] = true;
    for (uint32_t n = 0; n < b->decoded_count; n++)
        if (b->code.items[n].target != NOWHERE)
            is_target[b->code.items[n].target] = true;
    size_t first = b->targets.count;
    bool is_reached = false;
    for (uint32_t n = 0; n < b->decoded_count; n++) {
        const instruction *i = &b->code.items[n];
        is_reached |= is_target[n];
        if (!is_reached && i->operation != NOTHING && i->operation != STOP) {
            VECTOR_ADD(b->targets, n);
            is_reached = true;
        }
        is_reached &= goes_on(i);
    }
    free(is_target);
    return add_jump_to_any(b, first, 0);
}

bool link_jump_tables(body *b) {
    bool some_unknown = false;
    for (uint32_t n = 0; n < b->decoded_count; n++) {
        if (b->code.items[n].operation != JUMP_TO_POINTER)
            continue;
        uint64_t table = (uint64_t)b->code.items[n].to.number;
        uint32_t target = table ? jump_by_table(b, table) : NOWHERE;
        if (target != NOWHERE)
            b->code.items[n] =
                (instruction){b->code.items[n].address, .length = b->code.items[n].length,
                              .operation = JUMP, .target = target};
        some_unknown |= target == NOWHERE;
    }
    uint32_t orphans = some_unknown ? jump_to_orphans(b) : NOWHERE;
    for (uint32_t n = 0; some_unknown && n < b->decoded_count; n++)
        if (b->code.items[n].operation == JUMP_TO_POINTER)
            b->code.items[n].target = orphans;
    return b->targets.count <= MOST_TARGETS;
}
