/* A finished table: every cell is already text. What a page needs to know beyond that is in fields.
 */
#ifndef TABLE_H
#define TABLE_H

#include "util/text.h"
#include "verdict.h"

#include <stdio.h>

typedef struct {
    size_t row, column;
    verdict verdict;
} verdict_cell;

typedef struct {
    const char *id;      /* stable, for scripts */
    const char *section; /* "summary", "speed", "safety" or "set-up" */
    const char *title;
    const char *family; /* the workload that it is all about, or NULL */
    words columns;
    const char *strategy_column; /* the title of the one that holds strategies' names, or NULL */
    LIST(words) rows;
    LIST(verdict_cell) verdicts;
    words notes;
    bool leading;    /* part of the answer: on the one screen, and first on the page */
    bool wraps;      /* on a terminal its cells are folded, where others are printed in parts */
    bool is_grouped; /* a first cell also stands for the rows below it that have none */
    bool long_form;  /* too long for a terminal: in the files only */
} table;

typedef enum { COLUMN_TEXT, COLUMN_STRATEGY, COLUMN_NUMBER, COLUMN_PROSE } column_kind;

/* Starts a row with these cells. It may have fewer than there are columns. */
void table_add_row(table *t, words cells);
/* These add a cell to the last row. */
void table_add(table *t, const char *text);
void table_add_verdict(table *t, const char *text, verdict shown_as);

/* In characters. */
int width_of(const char *text);
const char *table_cell(const words *row, size_t column);
/* Decides the alignment on the terminal, in Markdown and on the page. */
column_kind table_column_kind(const table *t, size_t column);

void table_write_markdown(const table *t, FILE *to);

void write_markdown_text(const char *text, FILE *to);

#endif
