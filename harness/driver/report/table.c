#include "table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LABEL = 26 };

void table_add_row(table *t, words cells) {
    LIST_ADD(t->rows, NEW(words, cells.items, cells.count));
}

void table_add(table *t, const char *text) {
    LIST_ADD(*t->rows.items[t->rows.count - 1], text);
}

void table_add_verdict(table *t, const char *text, verdict shown_as) {
    size_t row = t->rows.count - 1;
    LIST_ADD(t->verdicts, NEW(verdict_cell, row, t->rows.items[row]->count, shown_as));
    table_add(t, text);
}

const char *table_cell(const words *row, size_t column) {
    return column < row->count && row->items[column] ? row->items[column] : "";
}

int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

column_kind table_column_kind(const table *t, size_t column) {
    if (same(t->columns.items[column], t->strategy_column))
        return COLUMN_STRATEGY;
    bool has_figures = false;
    LIST_FOR_EACH (row, t->rows) {
        const char *text = table_cell(row, column);
        if (width_of(text) > LONGEST_LABEL)
            return COLUMN_PROSE;
        has_figures |= isdigit((unsigned char)*text) != 0;
    }
    return column > 0 && has_figures ? COLUMN_NUMBER : COLUMN_TEXT;
}

/* An underscore inside a word is never emphasis, so asm_x64 stays as it is. */
void write_markdown_text(const char *text, FILE *to) {
    text = as_utf8(text);
    for (const char *at = text; *at; at++) {
        bool inside_word =
            at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
        if (*at == '<' || *at == '>' || *at == '&')
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", to);
        else if (strchr("\\`*[]|~$#", *at) || (*at == '_' && !inside_word))
            fprintf(to, "\\%c", *at);
        else
            fputc(iscntrl((unsigned char)*at) ? ' ' : *at, to);
    }
}

static void write_markdown_row(const table *t, const words *row, FILE *to) {
    for (size_t column = 0; column < t->columns.count; column++) {
        fputs("| ", to);
        write_markdown_text(table_cell(row, column), to);
        fputc(' ', to);
    }
    fputs("|\n", to);
}

void table_write_markdown(const table *t, FILE *to) {
    fputs("\n### ", to);
    write_markdown_text(t->title, to);
    fputs("\n\n", to);
    write_markdown_row(t, &t->columns, to);
    for (size_t column = 0; column < t->columns.count; column++)
        fputs(table_column_kind(t, column) == COLUMN_NUMBER ? "|--:" : "|---", to);
    fputs("|\n", to);
    LIST_FOR_EACH (row, t->rows)
        write_markdown_row(t, row, to);
    if (t->notes.count)
        fputc('\n', to);
    LIST_FOR_EACH (note, t->notes) {
        fputs("- ", to);
        write_markdown_text(note, to);
        fputc('\n', to);
    }
}
