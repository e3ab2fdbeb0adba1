#include "json.h"

#include <math.h>

/* A record a line keeps a committed run readable in a diff. */
enum { DEEPEST_ON_ITS_OWN_LINE = 2 };

static void write_string(const char *text, FILE *to) {
    fputc('"', to);
    for (const char *at = as_utf8(text); *at; at++) {
        if (*at == '"' || *at == '\\')
            fprintf(to, "\\%c", *at);
        else if ((unsigned char)*at < ' ')
            fprintf(to, "\\u%04x", *at);
        else
            fputc(*at, to);
    }
    fputc('"', to);
}

static void begin_value(json *j, const char *key) {
    if (j->after_value)
        fputc(',', j->to);
    if (j->depth > 0 && j->depth <= DEEPEST_ON_ITS_OWN_LINE)
        fprintf(j->to, "\n%*s", j->depth, "");
    else if (j->after_value)
        fputc(' ', j->to);
    if (key) {
        write_string(key, j->to);
        fputs(": ", j->to);
    }
    j->after_value = true;
}

void json_open(json *j, const char *key, char bracket) {
    begin_value(j, key);
    fputc(bracket, j->to);
    j->depth++;
    j->after_value = false;
}

void json_close(json *j, char bracket) {
    fprintf(j->to, --j->depth ? "%c" : "\n%c\n", bracket);
    j->after_value = true;
}

void json_text(json *j, const char *key, const char *text) {
    begin_value(j, key);
    if (text)
        write_string(text, j->to);
    else
        fputs("null", j->to);
}

void json_number(json *j, const char *key, double number) {
    begin_value(j, key);
    if (isfinite(number))
        fprintf(j->to, number == floor(number) ? "%.0f" : "%.6g", number);
    else
        fputs("null", j->to);
}

void json_bool(json *j, const char *key, bool value) {
    begin_value(j, key);
    fputs(value ? "true" : "false", j->to);
}

void json_texts(json *j, const char *key, words texts) {
    json_open(j, key, '[');
    for (size_t i = 0; i < texts.count; i++)
        json_text(j, NULL, texts.items[i] ? texts.items[i] : "");
    json_close(j, ']');
}

void json_numbers(json *j, const char *key, const double *numbers, size_t count) {
    json_open(j, key, '[');
    for (size_t i = 0; i < count; i++)
        json_number(j, NULL, numbers[i]);
    json_close(j, ']');
}
