/* A run as results.md. */
#include "compose.h"
#include "outputs.h"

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
    write_bullets("Which to pick", r->decision, to);
    write_bullets("What those are, and their limits", r->picked, to);
    write_bullets("Findings", r->headline, to);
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
