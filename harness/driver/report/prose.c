/* A run for people to read: on the terminal and in Markdown. */
#include "outputs.h"
#include "terminal.h"

static void print_sentences(const char *prefix, words sentences, FILE *to) {
    if (sentences.count)
        fputc('\n', to);
    LIST_FOR_EACH (sentence, sentences)
        print_folded(prefix, sentence, to);
}

static const char *set_up_in_a_line(const run *r) {
    const record *m = &r->machine;
    return format("%s; %s; %s; %s %s", field(m, "cpu"), field(m, "kernel"), field(m, "libc"),
                  field_or(m, "compiler", "unknown"), field_or(m, "cflags", ""));
}

/* The headline follows the first table, and closes the output if that has scrolled away. */
void print_run(const run *r, FILE *to) {
    print_folded("", set_up_in_a_line(r), to);
    size_t printed = 0;
    LIST_FOR_EACH (t, r->tables) {
        if (t->long_form)
            continue;
        table_print(t, to);
        if (!printed++)
            print_sentences("", r->headline, to);
    }
    print_sentences("Left out: ", r->left_out, to);
    if (printed > 2)
        print_sentences("", r->headline, to);
    print_sentences("Warning: ", r->warnings, to);
}

static void write_bullets(const char *heading, words sentences, FILE *to) {
    if (sentences.count)
        fprintf(to, "\n## %s\n\n", heading);
    LIST_FOR_EACH (sentence, sentences) {
        fputs("- ", to);
        write_markdown_text(sentence, to);
        fputc('\n', to);
    }
}

void write_markdown(const run *r, FILE *to) {
    fprintf(to, "# corobench, %s\n\nOn ", r->started);
    write_markdown_text(set_up_in_a_line(r), to);
    fputc('\n', to);
    write_bullets("The answer", r->headline, to);
    write_bullets("Warnings", r->warnings, to);
    const char *section = NULL;
    LIST_FOR_EACH (t, r->tables) {
        if (!same(section, t->section))
            fprintf(to, "\n## %c%s\n", t->section[0] - 'a' + 'A', t->section + 1);
        section = t->section;
        table_write_markdown(t, to);
    }
    write_bullets("Left out", r->left_out, to);
}
