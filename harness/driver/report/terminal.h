/* Tables and paragraphs at a terminal's width. */
#ifndef TERMINAL_H
#define TERMINAL_H

#include "table.h"

void table_print(const table *t, FILE *to);

/* Each line after the first is indented as far as the prefix. */
void print_folded(const char *prefix, const char *text, FILE *to);

#endif
