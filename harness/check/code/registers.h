/* The general registers, as the CPU numbers them, and their parts in the System V ABI. */
#ifndef REGISTERS_H
#define REGISTERS_H

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, REGISTER_COUNT = 16 };
enum { NO_REGISTER = REGISTER_COUNT, ARGUMENT_COUNT = 6 };

#define BIT(number) (1u << (number))
#define ARGUMENT_REGISTERS (BIT(RDI) | BIT(RSI) | BIT(RDX) | BIT(RCX) | BIT(R8) | BIT(R9))
#define SCRATCH_REGISTERS (ARGUMENT_REGISTERS | BIT(RAX) | BIT(R10) | BIT(R11))

static inline unsigned argument_register(unsigned position) {
    return (const unsigned char[ARGUMENT_COUNT]){RDI, RSI, RDX, RCX, R8, R9}[position];
}

#define EACH_BIT(number, bits)                                                                     \
    for (unsigned number, number##_left = (bits);                                                  \
         number##_left && (number = (unsigned)__builtin_ctz(number##_left), 1);                    \
         number##_left &= number##_left - 1)

#endif
