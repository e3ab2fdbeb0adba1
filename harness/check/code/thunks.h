/* Retpolines: a jump through a register, or a return, that is made of a call and a `ret`. They are
   known by their bytes, so that inline ones and those of stripped files are too. */
#ifndef THUNKS_H
#define THUNKS_H

#include "instruction.h"

/* These two turn a direct call or jump that is a thunk, or leads to one, into what it stands for.
 */
void see_through_outline(const image *in, outline *o);
void see_through_instruction(const image *in, instruction *i);

#endif
