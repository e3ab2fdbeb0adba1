/* An instruction, reduced to what it does with addresses. Zydis decodes it. */
#ifndef INSTRUCTION_H
#define INSTRUCTION_H

#include "program.h"
#include "registers.h"

typedef enum { ABSENT, REGISTER, VECTOR_REGISTER, MEMORY, IMMEDIATE } operand_kind;

typedef struct {
    int64_t number; /* an immediate, a displacement, or a byte's place among the vector registers */
    uint8_t kind;
    uint8_t base, index; /* a REGISTER is `base`. An address from rip is absolute, and has none */
    uint8_t size;
    bool is_in_thread; /* fs: */
} operand;

typedef enum {
    NOTHING,
    OTHER, /* reads `reads` and its operands; writes `writes` and `to` */
    MOVE,
    MOVE_IF,
    EXCHANGE,
    PAIR, /* makes a vector of the low half of vector `reads`, and `from` */
    ADDRESS_OF,
    ADD,
    SUBTRACT,
    MASK,
    FLIP, /* a truth value */
    COMPARE,
    SET_IF,
    PUSH,
    POP,
    LEAVE,
    SET_THREAD_POINTER,
    CALL, /* from here on, they transfer control */
    BRANCH,
    JUMP,
    JUMP_TO_POINTER,
    JUMP_TO_ANY, /* of a table's targets. Made up, so that several jumps can share a table */
    RETURN,
    STOP,
} operation;

typedef enum { ON_OTHER, ON_ZERO, ON_NOT_ZERO } condition;

#define NOWHERE UINT32_MAX

typedef struct {
    uint64_t address;
    operand to, from;      /* a transfer's target is `from` */
    function *callee;      /* also of a jump that is a tail call */
    uint32_t target;       /* the index of a jump's target or of a call's landing pad, or NOWHERE */
    uint32_t target_count; /* JUMP_TO_ANY has these, from body.targets[target] on */
    uint16_t reads, writes;
    uint8_t operation, condition, length;
    hazards hazards; /* if it waits. A BRANCH waits only on its way to `target`, or only past it */
    bool waits_past : 1, is_coro_yield : 1;
    bool is_callback : 1, is_once : 1; /* `callee` is called by what this calls, as by qsort */
    bool calls_descriptor : 1, cites_check : 1;
    bool is_thunked : 1; /* it goes through a retpoline */
    bool is_called : 1;  /* it loads `callee`, and a call of that was found */
} instruction;

static inline bool is_register(operand o, unsigned number) {
    return o.kind == REGISTER && o.base == number;
}

static inline bool is_absolute(operand o) {
    return o.kind == MEMORY && o.base == NO_REGISTER && o.index == NO_REGISTER && !o.is_in_thread;
}

/* Bytes that are no instruction give false, and a STOP of length 1. */
bool decode(const uint8_t *bytes, size_t size, uint64_t address, instruction *to);

/* The little that is asked of every instruction in a file, found several times faster. */
typedef struct {
    uint64_t address; /* that it names, as a target or in an operand; 0 for none */
    uint8_t length;
    uint8_t operation; /* a transfer, NOTHING, ADD, MOVE for a load of a whole word, or OTHER */
    bool is_direct;    /* `address` is the target, or the value: it is not read from */
    bool is_immediate, is_indexed, has_register_target;
    bool uses_thread_pointer, loads_stack_pointer;
} outline;

bool sketch(const uint8_t *bytes, size_t size, uint64_t address, outline *to);

#endif
