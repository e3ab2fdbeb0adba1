#include "instruction.h"

#include <Zydis/Zydis.h>

/* Where the thread's control block holds its own address: for the ABI, and for pthread_self. */
enum { THREAD_POINTER = 0, THREAD_SELF = 16 };

static const ZydisDecoder *decoder(bool minimal) {
    static ZydisDecoder decoders[2];
    static bool ready;
    for (int i = 0; !ready && i < 2; i++) {
        ZydisDecoderInit(&decoders[i], ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
        ZydisDecoderEnableMode(&decoders[i], ZYDIS_DECODER_MODE_MINIMAL, (ZyanBool)i);
    }
    ready = true;
    return &decoders[minimal];
}

static operation transfer_of(const ZydisDecodedInstruction *z) {
    switch (z->mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_ENDBR64:
        return NOTHING;
    case ZYDIS_MNEMONIC_CALL:
        return CALL;
    case ZYDIS_MNEMONIC_JMP:
        return z->raw.imm[0].is_relative ? JUMP : JUMP_TO_POINTER;
    case ZYDIS_MNEMONIC_RET:
        return RETURN;
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
        return STOP;
    case ZYDIS_MNEMONIC_INT3: /* a breakpoint goes on, and padding is never reached */
        return NOTHING;
    default:
        return z->raw.imm[0].is_relative ? BRANCH : OTHER;
    }
}

static bool loads_stack_pointer(const ZydisDecodedInstruction *z) {
    if (z->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY ||
        z->opcode_map != ZYDIS_OPCODE_MAP_DEFAULT)
        return false;
    bool is_first = z->raw.modrm.reg == RSP && !z->raw.rex.R;
    bool is_second = z->raw.modrm.mod == 3 && z->raw.modrm.rm == RSP && !z->raw.rex.B;
    bool is_from_frame =
        (z->raw.modrm.rm == RBP || (z->raw.modrm.rm == RSP && z->raw.sib.base == RSP)) &&
        z->raw.modrm.mod && !z->raw.rex.B;
    switch (z->opcode) {
    case 0x8b: /* mov */
        return is_first;
    case 0x89: /* mov, the other way */
        return is_second;
    case 0x87: /* xchg */
        return is_first || is_second;
    case 0x94: /* xchg with rax */
        return !z->raw.rex.B;
    case 0x8d: /* lea */
        return is_first && !is_from_frame;
    default:
        return false;
    }
}

bool sketch(const uint8_t *bytes, size_t size, uint64_t address, outline *to) {
    enum { FS_PREFIX = 0x64 };
    ZydisDecodedInstruction z;
    *to = (outline){.length = 1, .operation = STOP};
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(decoder(true), NULL, bytes, size, &z)))
        return false;
    to->length = z.length;
    to->operation = transfer_of(&z);
    if (to->operation == NOTHING)
        return true;
    for (int i = 0; i < z.raw.prefix_count; i++)
        to->uses_thread_pointer |=
            z.raw.prefixes[i].value == FS_PREFIX &&
            (z.raw.disp.value == THREAD_POINTER || z.raw.disp.value == THREAD_SELF);
    to->uses_thread_pointer |= z.mnemonic == ZYDIS_MNEMONIC_RDFSBASE;
    to->loads_stack_pointer = loads_stack_pointer(&z);
    to->has_register_target = z.raw.modrm.mod == 3;
    if (z.mnemonic == ZYDIS_MNEMONIC_ADD && !z.raw.imm[0].size) /* as to a jump table's entry */
        to->operation = ADD;
    else if (z.mnemonic == ZYDIS_MNEMONIC_MOV && z.opcode == 0x8b && z.raw.rex.W)
        to->operation = MOVE;

    bool has_no_base = z.raw.disp.size == 32 && z.raw.modrm.mod == 0;
    if (z.raw.imm[0].is_relative) {
        to->address = address + z.length + z.raw.imm[0].value.u;
        to->is_direct = true;
    } else if (z.raw.imm[0].size >= 32) {
        to->address = z.raw.imm[0].value.u;
        to->is_direct = to->is_immediate = true;
    } else if (has_no_base && z.raw.modrm.rm == RBP) {
        to->address = address + z.length + (uint64_t)z.raw.disp.value;
        to->is_direct = z.mnemonic == ZYDIS_MNEMONIC_LEA;
    } else if (has_no_base) {
        to->address = (uint64_t)z.raw.disp.value;
        to->is_indexed = true;
    }
    return true;
}

static uint8_t general_register(ZydisRegister r) {
    if (r >= ZYDIS_REGISTER_RAX && r <= ZYDIS_REGISTER_R15)
        return (uint8_t)(r - ZYDIS_REGISTER_RAX);
    if (r >= ZYDIS_REGISTER_EAX && r <= ZYDIS_REGISTER_R15D)
        return (uint8_t)(r - ZYDIS_REGISTER_EAX);
    if (r < ZYDIS_REGISTER_AL || r > ZYDIS_REGISTER_R15W)
        return NO_REGISTER;
    return general_register(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, r));
}

static operand operand_of(const ZydisDecodedOperand *z, uint64_t next_address) {
    operand o = {.base = NO_REGISTER, .index = NO_REGISTER};
    o.size = (uint8_t)(z->size > 512 ? 64 : z->size / 8);
    if (z->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        o.kind = IMMEDIATE;
        o.number = (int64_t)(z->imm.value.u + (z->imm.is_relative ? next_address : 0));
    } else if (z->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        o.kind = MEMORY;
        o.base = general_register(z->mem.base);
        o.index = general_register(z->mem.index);
        o.number = (int64_t)((uint64_t)z->mem.disp.value +
                             (z->mem.base == ZYDIS_REGISTER_RIP ? next_address : 0));
        o.is_in_thread = z->mem.segment == ZYDIS_REGISTER_FS;
    } else if (z->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        ZydisRegister r = z->reg.value;
        if ((o.base = general_register(r)) != NO_REGISTER) {
            o.kind = REGISTER;
        } else if (r >= ZYDIS_REGISTER_XMM0 && r <= ZYDIS_REGISTER_ZMM31) {
            o.kind = VECTOR_REGISTER;
            o.number = (int64_t)((r - ZYDIS_REGISTER_XMM0) % 32) * 64;
        }
    }
    return o;
}

static condition condition_of(ZydisMnemonic m) {
    return m == ZYDIS_MNEMONIC_JZ || m == ZYDIS_MNEMONIC_SETZ     ? ON_ZERO
           : m == ZYDIS_MNEMONIC_JNZ || m == ZYDIS_MNEMONIC_SETNZ ? ON_NOT_ZERO
                                                                  : ON_OTHER;
}

static bool is_plain_move(ZydisMnemonic m) {
    switch (m) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_MOVQ:
    case ZYDIS_MNEMONIC_VMOVQ:
    case ZYDIS_MNEMONIC_MOVAPS:
    case ZYDIS_MNEMONIC_VMOVAPS:
    case ZYDIS_MNEMONIC_MOVUPS:
    case ZYDIS_MNEMONIC_VMOVUPS:
    case ZYDIS_MNEMONIC_MOVDQA:
    case ZYDIS_MNEMONIC_VMOVDQA:
    case ZYDIS_MNEMONIC_MOVDQU:
    case ZYDIS_MNEMONIC_VMOVDQU:
        return true;
    default:
        return false;
    }
}

static bool is_same_register(operand a, operand b) {
    return a.kind == b.kind && (a.kind == REGISTER || a.kind == VECTOR_REGISTER) &&
           a.base == b.base && a.number == b.number;
}

static operation with_immediate(instruction *i, operation wanted, int64_t number) {
    i->from = (operand){number, IMMEDIATE, NO_REGISTER, NO_REGISTER, i->to.size, false};
    return wanted;
}

/* `to` and `from` are the first two operands, and are changed to suit the operation. */
static operation operation_of(const ZydisDecodedInstruction *z, instruction *i, operand third) {
    bool with_one = i->from.kind == IMMEDIATE && i->from.number == 1;
    bool negates = i->from.kind == IMMEDIATE && i->to.size == 1 && (int8_t)i->from.number == -1;
    if (is_plain_move(z->mnemonic))
        return MOVE;
    if (z->meta.category == ZYDIS_CATEGORY_CMOV)
        return MOVE_IF;
    switch (z->mnemonic) {
    case ZYDIS_MNEMONIC_LEA:
        return is_absolute(i->from) ? with_immediate(i, MOVE, i->from.number) : ADDRESS_OF;
    case ZYDIS_MNEMONIC_XCHG:
        return EXCHANGE;
    case ZYDIS_MNEMONIC_ADD:
        return ADD;
    case ZYDIS_MNEMONIC_SUB:
        return is_same_register(i->to, i->from) ? with_immediate(i, MOVE, 0) : SUBTRACT;
    case ZYDIS_MNEMONIC_INC:
        return with_immediate(i, ADD, 1);
    case ZYDIS_MNEMONIC_DEC:
        return with_immediate(i, SUBTRACT, 1);
    case ZYDIS_MNEMONIC_AND:
        return i->from.kind == IMMEDIATE ? MASK : OTHER;
    case ZYDIS_MNEMONIC_OR: /* clang adds to an aligned address this way */
        return i->from.kind == IMMEDIATE && i->from.number > 1 ? ADD : OTHER;
    case ZYDIS_MNEMONIC_XOR:
        return is_same_register(i->to, i->from) ? with_immediate(i, MOVE, 0)
               : with_one || negates            ? FLIP
                                                : OTHER;
    case ZYDIS_MNEMONIC_TEST:
        return is_same_register(i->to, i->from) || with_one ? with_immediate(i, COMPARE, 0) : OTHER;
    case ZYDIS_MNEMONIC_CMP:
        return COMPARE;
    case ZYDIS_MNEMONIC_SETZ:
    case ZYDIS_MNEMONIC_SETNZ:
        return SET_IF;
    case ZYDIS_MNEMONIC_PUSH:
        i->from = i->to;
        i->to = (operand){0};
        return PUSH;
    case ZYDIS_MNEMONIC_POP:
        return POP;
    case ZYDIS_MNEMONIC_LEAVE:
        return LEAVE;
    case ZYDIS_MNEMONIC_WRFSBASE:
        return SET_THREAD_POINTER;
    case ZYDIS_MNEMONIC_RDFSBASE:
        i->from = (operand){THREAD_POINTER, MEMORY, NO_REGISTER, NO_REGISTER, 8, true};
        return MOVE;
    case ZYDIS_MNEMONIC_PUNPCKLQDQ:
    case ZYDIS_MNEMONIC_MOVLHPS:
    case ZYDIS_MNEMONIC_MOVHPS:
    case ZYDIS_MNEMONIC_PINSRQ:
        i->reads = (uint16_t)i->to.number;
        return i->to.kind == VECTOR_REGISTER ? PAIR : OTHER;
    case ZYDIS_MNEMONIC_VPUNPCKLQDQ:
    case ZYDIS_MNEMONIC_VMOVLHPS:
    case ZYDIS_MNEMONIC_VMOVHPS:
    case ZYDIS_MNEMONIC_VPINSRQ:
        i->reads = (uint16_t)i->from.number;
        i->from = third;
        return i->to.kind == VECTOR_REGISTER ? PAIR : OTHER;
    default:
        return OTHER;
    }
}

/* Hidden operands count too, such as the two in memory that a string instruction has. */
static void describe_other(instruction *i, const ZydisDecodedOperand *operands, int count) {
    i->to = i->from = (operand){0};
    i->reads = i->writes = 0;
    for (int n = 0; n < count; n++) {
        operand o = operand_of(&operands[n], i->address + i->length);
        bool is_read = operands[n].actions & ZYDIS_OPERAND_ACTION_MASK_READ;
        bool is_written = operands[n].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
        if (o.kind == REGISTER && o.base != RSP) {
            i->reads |= is_read ? BIT(o.base) : 0;
            i->writes |= is_written ? BIT(o.base) : 0;
        } else if (o.kind == MEMORY || (o.kind == VECTOR_REGISTER && is_written)) {
            *(is_written ? &i->to : &i->from) = o;
        }
    }
}

bool decode(const uint8_t *bytes, size_t size, uint64_t address, instruction *to) {
    ZydisDecoderContext context;
    ZydisDecodedInstruction z;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    *to = (instruction){.address = address, .target = NOWHERE, .operation = STOP, .length = 1};
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(decoder(false), &context, bytes, size, &z)))
        return false;
    to->length = z.length;
    to->operation = transfer_of(&z);
    to->condition = condition_of(z.mnemonic);
    if (to->operation == NOTHING || to->operation == RETURN || to->operation == STOP)
        return true;

    operand visible[3] = {{0}};
    ZyanU8 count = z.operand_count_visible;
    ZydisDecoderDecodeOperands(decoder(false), &context, &z, operands, count);
    for (int n = 0; n < count && n < 3; n++)
        visible[n] = operand_of(&operands[n], address + z.length);
    if (to->operation != OTHER) {
        to->from = visible[0];
        return true;
    }
    to->to = visible[0];
    to->from = visible[1];
    to->operation = operation_of(&z, to, visible[2]);
    if (to->operation == OTHER) {
        ZydisDecoderDecodeOperands(decoder(false), &context, &z, operands, z.operand_count);
        describe_other(to, operands, z.operand_count);
    } else if (to->operation != COMPARE && to->operation != SET_THREAD_POINTER) {
        to->writes =
            (uint16_t)((to->to.kind == REGISTER ? BIT(to->to.base) : 0) |
                       (to->operation == EXCHANGE && to->from.kind == REGISTER ? BIT(to->from.base)
                                                                               : 0));
    }
    return true;
}
