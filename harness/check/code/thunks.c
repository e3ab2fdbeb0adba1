#include "thunks.h"

#include <string.h>

/* What a call to this address amounts to, if the code there replaces or drops its return address.
 */
static operation ending_at(const image *in, uint64_t address, uint8_t *through) {
    enum { REX_W = 0x48, REX_R = 0x04, REGISTER_FIELD = 0x38 };
    static const uint8_t replaces[] = {REX_W, 0x89, 0x04, 0x24, 0xc3}; /* mov %rax, (%rsp); ret */
    static const uint8_t drops[] = {REX_W, 0x8d, 0x64,
                                    0x24,  0x08, 0xc3}; /* lea 8(%rsp), %rsp; ret */
    uint8_t code[sizeof drops];
    if (read_bytes(in, address, code, sizeof drops) && memcmp(code, drops, sizeof drops) == 0)
        return RETURN;
    if (!read_bytes(in, address, code, sizeof replaces))
        return NOTHING;
    *through = (uint8_t)((code[0] & REX_R) << 1 | (code[2] & REGISTER_FIELD) >> 3);
    code[0] &= (uint8_t)~REX_R;
    code[2] &= (uint8_t)~REGISTER_FIELD;
    return memcmp(code, replaces, sizeof replaces) == 0 ? JUMP_TO_POINTER : NOTHING;
}

/* NOTHING if it is an ordinary call or jump. */
static operation meaning_of(const image *in, operation transfer, uint64_t target,
                            uint8_t *through) {
    enum { CALL_OPCODE = 0xe8 };
    struct __attribute__((packed)) {
        uint8_t opcode;
        int32_t distance;
    } first;
    if ((transfer != CALL && transfer != JUMP) || !read_bytes(in, target, &first, sizeof first))
        return NOTHING;
    if (first.opcode != CALL_OPCODE)
        return transfer == CALL ? ending_at(in, target, through) : NOTHING;
    operation thunk = ending_at(in, target + sizeof first + (uint64_t)first.distance, through);
    return transfer == JUMP ? thunk : thunk == JUMP_TO_POINTER ? CALL : NOTHING;
}

void see_through_outline(const image *in, outline *o) {
    uint8_t through = NO_REGISTER;
    operation meant = o->is_direct ? meaning_of(in, o->operation, o->address, &through) : NOTHING;
    if (meant != NOTHING)
        *o = (outline){.length = o->length, .operation = meant, .has_register_target = true};
}

void see_through_instruction(const image *in, instruction *i) {
    uint8_t through = NO_REGISTER;
    operation meant = i->from.kind == IMMEDIATE
                          ? meaning_of(in, i->operation, (uint64_t)i->from.number, &through)
                          : NOTHING;
    if (meant == NOTHING)
        return;
    i->operation = meant;
    i->is_thunked = true;
    i->from =
        meant == RETURN ? (operand){0} : (operand){0, REGISTER, through, NO_REGISTER, 8, false};
}
