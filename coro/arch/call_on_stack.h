/* Calls a function with the stack pointer somewhere else. */
#ifndef CORO_CALL_ON_STACK_H
#define CORO_CALL_ON_STACK_H

#include "../backend/contract.h"

/* The function must not return. It is the first on its stack, with a null return address. */
CORO_INLINE __attribute__((noreturn)) void coro_start_on_stack(char *top, void (*function)(void *),
                                                               void *arg) {
#if defined __x86_64__
    __asm__ volatile("mov %0, %%rsp\n push $0\n jmp *%1"
                     :
                     : "r"(top), "r"(function), "D"(arg)
                     : "memory");
#elif defined __i386__
    __asm__ volatile("lea -12(%0), %%esp\n push %2\n push $0\n jmp *%1"
                     :
                     : "r"(top), "r"(function), "r"(arg)
                     : "memory");
#else
    register void *x0 __asm__("x0") = arg;
    register void (*x16)(void *) __asm__("x16") = function;
    __asm__ volatile("mov sp, %0\n mov x30, xzr\n br %1"
                     :
                     : "r"(top), "r"(x16), "r"(x0)
                     : "x30", "memory");
#endif
    __builtin_unreachable();
}

#endif
