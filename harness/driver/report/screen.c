/* A run on the terminal: the answer alone, or everything with the answer last. */
#include "compose.h"
#include "outputs.h"
#include "terminal.h"

#include <stdlib.h>

/* Of 80. The rest say where the run was written, and whether it could be drawn. */
enum { MOST_LINES = 75 };
/* What one part may take before the others give up anything that matters. */
enum { FAIR_SHARE = 2 * MOST_LINES / 5, FEWEST_NEEDS = 3 };

/* A table, or sentences. It holds copies, so that it can be shortened. */
typedef struct {
    table table; /* without columns if these are sentences */
    const char *prefix;
    words sentences;
    size_t dropped; /* rows, notes or sentences that it says are elsewhere */
    bool joins_notes;
} part;

typedef LIST(part) screen;

static void print_part(const part *p, FILE *to) {
    table shown = p->table;
    if (p->joins_notes && shown.notes.count)
        shown.notes = WORDS(join(shown.notes, " "));
    if (shown.columns.count)
        table_print(&shown, to);
    else if (p->sentences.count || p->dropped)
        fputc('\n', to);
    LIST_FOR_EACH (sentence, p->sentences)
        print_folded(p->prefix, sentence, to);
    if (p->dropped)
        print_folded(p->prefix,
                     format("%zu %s in results.md.", p->dropped,
                            p->table.columns.count || p->sentences.count ? "more" : "listed"),
                     to);
}

static size_t lines_of(const part *p) {
    char *text;
    size_t size, lines = 0;
    FILE *to = allocated(open_memstream(&text, &size));
    print_part(p, to);
    fclose(to);
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    free(text);
    return lines;
}

static size_t height_of(screen all) {
    size_t lines = 0;
    LIST_FOR_EACH (p, all)
        lines += lines_of(p);
    return lines;
}

static part *table_part(const table *t) {
    return NEW(part, .table = *t, .prefix = "  - ");
}

static part *sentences_part(const char *prefix, words sentences) {
    return NEW(part, .prefix = prefix, .sentences = sentences);
}

/* Drops the last of `*count` items, if there is one. */
static bool drop(part *p, size_t *count) {
    if (!*count)
        return false;
    --*count;
    p->dropped++;
    return true;
}

static bool holds_picks(const part *p) {
    return same(p->table.id, "advice");
}

/* A pick is never shown without its limits. */
static bool shorten(part *p, const run *r) {
    if (holds_picks(p) && drop(p, &p->table.rows.count)) {
        p->table.notes = limits_of_picks(r, p->table.rows.count);
        return true;
    }
    return drop(p, &p->sentences.count) || drop(p, &p->table.notes.count) ||
           drop(p, &p->table.rows.count);
}

/* They are harder to read so, which a single line is not worth. */
static void run_notes_together(part *p) {
    part joined = *p;
    joined.joins_notes = true;
    if (lines_of(&joined) + 1 < lines_of(p))
        *p = joined;
}

static bool is_too_tall(screen all) {
    return height_of(all) > MOST_LINES;
}

/* Keeps the rows of the strategies that are a choice in their own right, and the unit's. */
static void drop_variants(part *costs, const run *r) {
    table *t = &costs->table;
    const table whole = *t;
    t->rows.items = NULL;
    t->rows.count = 0;
    LIST_FOR_EACH (row, whole.rows) {
        const strategy *s = find_strategy(r, row->items[0]);
        if (s && s != r->against && (s->variant || s->other_abi))
            costs->dropped++;
        else
            LIST_ADD(t->rows, row);
    }
}

static part *tallest_of(screen all) {
    part *tallest = all.items[0];
    LIST_FOR_EACH (p, all)
        if (lines_of(p) > lines_of(tallest))
            tallest = p;
    return tallest;
}

static size_t lines_without_notes(const part *p) {
    part bare = *p;
    bare.table.notes.count = 0;
    return lines_of(&bare);
}

/* Gives up what matters least first. */
static void fit(screen all, const run *r, part *findings, part *left_out) {
    while (is_too_tall(all) && left_out->sentences.count > 0)
        shorten(left_out, r);
    if (is_too_tall(all) && r->cases.count)
        all.items[0]->table.notes.count = 0;
    for (size_t i = all.count; i > 0 && is_too_tall(all); i--)
        run_notes_together(all.items[i - 1]);
    /* The gate's verdict is the last of them. */
    while (is_too_tall(all) && findings->sentences.count > 1 && !r->base)
        findings->sentences.count--;
    if (is_too_tall(all) && r->cases.count)
        drop_variants(all.items[0], r);
    /* Many backends or warnings must not push out the rest. */
    LIST_FOR_EACH (p, all)
        while (is_too_tall(all) && lines_without_notes(p) > FAIR_SHARE && shorten(p, r))
            continue;
    LIST_FOR_EACH (p, all)
        while (is_too_tall(all) && !holds_picks(p) && drop(p, &p->table.notes.count))
            continue;
    /* The later needs go before anything that can go wrong. */
    LIST_FOR_EACH (p, all)
        while (is_too_tall(all) && holds_picks(p) && p->table.rows.count > FEWEST_NEEDS)
            shorten(p, r);
    while (is_too_tall(all) && shorten(tallest_of(all), r))
        continue;
}

/* Returns the part that holds the findings. */
static part *add_answer(screen *all, const run *r) {
    words caveats = like_for_like_sentences(r), findings = {0};
    LIST_FOR_EACH (t, r->tables) {
        if (t->leading)
            LIST_ADD(*all, table_part(t));
        if (same(t->id, "summary"))
            LIST_ADD(*all, sentences_part("", caveats));
    }
    LIST_FOR_EACH (sentence, r->headline)
        if (!contains(caveats, sentence))
            LIST_ADD(findings, sentence);
    return LIST_ADD(*all, sentences_part("", findings));
}

static void print_parts(screen all, FILE *to) {
    LIST_FOR_EACH (p, all)
        print_part(p, to);
}

void print_one_screen(const run *r, FILE *to) {
    screen all = {0};
    part *findings = add_answer(&all, r);
    part *left_out = LIST_ADD(all, sentences_part("Left out: ", r->left_out));
    LIST_ADD(all, sentences_part("Warning: ", r->warnings));
    fit(all, r, findings, left_out);
    /* Whoever names workloads wants their tables, as far as there is room. */
    LIST_FOR_EACH (t, r->tables)
        if (t->family && r->options.workloads.count &&
            height_of(all) + lines_of(table_part(t)) <= MOST_LINES)
            LIST_ADD(all, table_part(t));
    print_parts(all, to);
}

void print_whole_answer(const run *r, FILE *to) {
    screen all = {0};
    LIST_ADD(all, sentences_part("Left out: ", r->left_out));
    LIST_ADD(all, sentences_part("Warning: ", r->warnings));
    add_answer(&all, r)->prefix = "- ";
    print_parts(all, to);
}

void print_all(const run *r, FILE *to) {
    print_folded("", set_up_in_a_line(r), to);
    screen all = {0};
    LIST_FOR_EACH (t, r->tables)
        if (!t->leading && !t->long_form)
            LIST_ADD(all, table_part(t));
    add_answer(&all, r);
    LIST_ADD(all, sentences_part("Left out: ", r->left_out));
    LIST_ADD(all, sentences_part("Warning: ", r->warnings));
    print_parts(all, to);
}
