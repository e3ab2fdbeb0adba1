/* Writing JSON. `key` is NULL inside an array. */
#ifndef JSON_H
#define JSON_H

#include "text.h"

#include <stdio.h>

typedef struct {
    FILE *to;
    int depth;
    bool after_value;
} json;

/* `bracket` is one of { [ or } ]. */
void json_open(json *j, const char *key, char bracket);
void json_close(json *j, char bracket);

void json_text(json *j, const char *key, const char *text); /* NULL gives null */
void json_number(json *j, const char *key, double number);  /* NAN gives null */
void json_bool(json *j, const char *key, bool value);
void json_texts(json *j, const char *key, words texts);
void json_numbers(json *j, const char *key, const double *numbers, size_t count);

#endif
