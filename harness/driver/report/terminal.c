#include "terminal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { TERMINAL_WIDTH = 120, GAP = 2 };

/* Control characters in a file's name must not reach the terminal. */
static void print_visibly(const char *text, FILE *to) {
    for (; *text; text++)
        fputc(iscntrl((unsigned char)*text) ? '?' : *text, to);
}

/* Each line is indented as the text is. A word wider than `width` has a line to itself. */
static words fold(const char *text, int width) {
    int indent = (int)strspn(text, " ");
    words lines = {0}, pieces = split(text + indent, ' ');
    LIST_FOR_EACH (word, pieces) {
        const char **last = lines.count ? &lines.items[lines.count - 1] : NULL;
        if (last && width_of(*last) + 1 + width_of(word) <= width)
            *last = format("%s %s", *last, word);
        else
            LIST_ADD(lines, format("%*s%s", indent, "", word));
    }
    return lines;
}

void print_folded(const char *prefix, const char *text, FILE *to) {
    int indent = width_of(prefix);
    words lines = fold(text, TERMINAL_WIDTH - indent);
    for (size_t i = 0; i < lines.count; i++) {
        fprintf(to, "%*s", indent, i ? "" : prefix);
        print_visibly(lines.items[i], to);
        fputc('\n', to);
    }
}

static int column_width(const table *t, size_t column) {
    int width = width_of(t->columns.items[column]);
    LIST_FOR_EACH (row, t->rows)
        if (width_of(table_cell(row, column)) > width)
            width = width_of(table_cell(row, column));
    return width;
}

/* Each group's name gets a row to itself, which leaves more room for the other columns. */
static table with_headings(const table *t) {
    table headed = {.columns = {t->columns.items + 1, t->columns.count - 1}};
    LIST_FOR_EACH (row, t->rows) {
        if (*table_cell(row, 0))
            table_add_row(&headed, WORDS(format("%s %s:", t->columns.items[0], row->items[0])));
        table_add_row(&headed, WORDS(format("  %s", table_cell(row, 1))));
        for (size_t column = 2; column < t->columns.count; column++)
            table_add(&headed, table_cell(row, column));
    }
    return headed;
}

/* The table with a row for each line. */
static table folded_to(const table *t, const int *widths) {
    size_t columns = t->columns.count;
    table folded = {0};
    words *cells = allocated(calloc(columns, sizeof *cells));
    for (size_t i = 0; i <= t->rows.count; i++) {
        const words *row = i ? t->rows.items[i - 1] : &t->columns;
        size_t height = 1;
        for (size_t column = 0; column < columns; column++) {
            cells[column] = fold(table_cell(row, column), widths[column]);
            if (cells[column].count > height)
                height = cells[column].count;
        }
        for (; height; height--) {
            table_add_row(&folded, (words){0});
            for (words *cell = cells; cell < cells + columns; cell++)
                table_add(&folded, cell->count ? (cell->count--, *cell->items++) : "");
        }
    }
    free(cells);
    folded.columns = *folded.rows.items[0];
    folded.rows.items++;
    folded.rows.count--;
    return folded;
}

static int total_width(const table *t) {
    int width = -GAP;
    for (size_t column = 0; column < t->columns.count; column++)
        width += GAP + column_width(t, column);
    return width;
}

static size_t lines_in_column(const table *t, size_t column, int width) {
    size_t lines = fold(t->columns.items[column], width).count;
    LIST_FOR_EACH (row, t->rows)
        lines += fold(table_cell(row, column), width).count;
    return lines;
}

static int longest_word_in(const table *t, size_t column) {
    int longest = 0;
    LIST_FOR_EACH (row, t->rows) {
        words pieces = split(table_cell(row, column), ' ');
        LIST_FOR_EACH (word, pieces)
            longest = width_of(word) > longest ? width_of(word) : longest;
    }
    return longest;
}

static bool can_narrow(const table *t, size_t column, int width) {
    enum { NARROWEST = 15 };
    return width > NARROWEST && width > longest_word_in(t, column);
}

/* Narrowing by steps can fold both cells of many rows to spare one long cell. So this tries each
   way of giving the last column's width back to the first. */
static table least_tall(const table *t, int *widths) {
    size_t last = t->columns.count - 1;
    table best = folded_to(t, widths);
    while (last && widths[0] < column_width(t, 0) && can_narrow(t, last, widths[last])) {
        widths[0]++, widths[last]--;
        table tried = folded_to(t, widths);
        if (tried.rows.count < best.rows.count)
            best = tried;
    }
    return best;
}

/* Narrows, a character at a time, whichever column that costs the fewest lines. */
static table wrapped(const table *t) {
    size_t columns = t->columns.count;
    int *widths = allocated(calloc(columns, sizeof *widths));
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(t, column);
    for (int excess = total_width(t) - TERMINAL_WIDTH; excess > 0; excess--) {
        int *cheapest = NULL;
        size_t least = 0;
        for (size_t column = 0; column < columns; column++) {
            size_t cost = lines_in_column(t, column, widths[column] - 1) -
                          lines_in_column(t, column, widths[column]);
            if (can_narrow(t, column, widths[column]) && (!cheapest || cost <= least))
                cheapest = &widths[column], least = cost;
        }
        if (cheapest)
            --*cheapest;
    }
    table folded = least_tall(t, widths);
    free(widths);
    return folded;
}

static void print_row(const table *t, const words *row, size_t from, size_t until,
                      bool aligns_figures, FILE *to) {
    int owed = 0;
    for (size_t column = 0; column < until; column = column ? column + 1 : from) {
        const char *text = table_cell(row, column);
        int padding = column_width(t, column) - width_of(text);
        bool right = aligns_figures && table_column_kind(t, column) == COLUMN_NUMBER;
        owed += right ? padding : 0;
        if (*text) {
            fprintf(to, "%*s", owed, "");
            print_visibly(text, to);
            owed = 0;
        }
        owed += GAP + (right ? 0 : padding);
    }
    fputc('\n', to);
}

/* Rows too wide for the terminal are printed in parts, each with the first column. */
static void print_rows(const table *t, bool aligns_figures, FILE *to) {
    size_t from = 1;
    do {
        size_t until = from;
        int width = column_width(t, 0);
        while (until < t->columns.count &&
               ((width += GAP + column_width(t, until)) <= TERMINAL_WIDTH || until == from))
            until++;
        if (from > 1)
            fputc('\n', to);
        print_row(t, &t->columns, from, until, aligns_figures, to);
        LIST_FOR_EACH (row, t->rows)
            print_row(t, row, from, until, aligns_figures, to);
        from = until;
    } while (from < t->columns.count);
}

void table_print(const table *t, FILE *to) {
    fputc('\n', to);
    print_folded("", t->title, to);
    table shown = t->is_grouped ? with_headings(t) : *t;
    if (t->wraps)
        shown = wrapped(&shown);
    print_rows(&shown, !t->wraps, to);
    LIST_FOR_EACH (note, t->notes)
        print_folded("  - ", note, to);
}
