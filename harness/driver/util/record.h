/* Reading lines of key=value, in the format of docs/protocol.md. */
#ifndef RECORD_H
#define RECORD_H

#include "text.h"

typedef struct {
    words keys, values;
} record;

typedef LIST(record) records;

/* A blank line ends a record. Lines of any other form are ignored. */
records read_records(const char *text);
/* Every field of the text, as one record. */
record *read_record(const char *text);
/* The first that has this key, and this value unless it is NULL. NULL if there is none. */
record *find_record(records all, const char *key, const char *value);

void add_field(record *to, const char *key, const char *value);

/* The last value with that key. NULL if it is absent or empty, or if `from` is NULL. */
const char *field(const record *from, const char *key);
const char *field_or(const record *from, const char *key, const char *otherwise);
bool field_is_set(const record *from, const char *key);
words field_words(const record *from, const char *key);
/* `otherwise` unless the value is a finite number that is not negative. */
double field_number(const record *from, const char *key, double otherwise);

#endif
