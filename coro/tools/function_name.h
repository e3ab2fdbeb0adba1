/* Names a function from inside a signal handler. */
#ifndef CORO_FUNCTION_NAME_H
#define CORO_FUNCTION_NAME_H

#include "line.h"

/* Adds its name. A stripped file gives `FILE+0x1a2b`, with an address as addr2line takes it, and
   one that cannot be read gives only the address in memory. */
void coro_line_add_function(coro_line *line, uintptr_t address);

#endif
