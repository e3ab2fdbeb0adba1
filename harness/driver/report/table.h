/* A finished table: every cell is already text. */
#ifndef TABLE_H
#define TABLE_H

#include "util/text.h"

#include <stdio.h>

typedef struct {
    const char *id;      /* stable, for scripts */
    const char *section; /* "summary", "speed", "safety" or "set-up" */
    const char *title;
    words columns;
    LIST(words) rows;
    words notes;
    bool long_form; /* too long for a terminal: in the files only */
} table;

/* Starts a row with its first cell; add the rest with LIST_ADD(*row, text). */
words *table_add_row(table *t, const char *first);

void table_print(const table *t, FILE *to);
void table_write_markdown(const table *t, FILE *to);

/* A paragraph folded to a terminal's width, each line after the first indented. */
void print_folded(const char *prefix, const char *text, FILE *to);
void write_markdown_text(const char *text, FILE *to);

#endif
